import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { escapeRegExp, mapValues } from 'es-toolkit';
import * as fc from 'fast-check';
import { onTestFinished, vi } from 'vitest';
import { forkChat } from '../features/chat/fork';
import { importPaths } from '../features/import/import-paths';
import { openLibraryAt } from '../hosts/library';
import { findHome } from '../system/home';
import { chatWrites } from './chat-store';
import { decodeChat } from './chats/codec';
import { listChats } from './index/list';
import { reconcile } from './library/reconcile';
import { readChat } from './library/save';
import { Chats } from './temporary-chats';

/** A real library in a scratch folder, removed when the test ends. */
export async function scratchLibrary() {
  const folder = mkdtempSync(join(tmpdir(), 'backscroll-test-'));
  const library = await openLibraryAt(findHome(folder));
  onTestFinished(() => {
    library.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  const write = (name, content) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
    return path;
  };
  const rows = () => listChats(library.index, {}, 0, -1);
  return {
    folder,
    library,
    write,
    rows,
    chats: () => Promise.all(rows().map(({ id }) => readChat(library, id))),
    importing: async (content, name = 'file.json') =>
      (await importPaths(library, [write(name, content)])).report,
  };
}

/** Changes a chat's file as an editor would. */
export async function editByHand({ library }, id, change) {
  const path = join(library.root, library.index.pathsOf(id)[0]);
  const file = JSON.parse(readFileSync(path, 'utf8'));
  change(file);
  writeFileSync(path, JSON.stringify(file, null, 4));
  await reconcile(library);
}

/** Works on a computer whose clock is ahead by some milliseconds. */
export async function withClock(ahead, work) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ahead, shouldAdvanceTime: true });
  try {
    return await work();
  } finally {
    vi.useRealTimers();
  }
}

const TRACES = join(import.meta.dirname, '../../e2e/support/traces.cjs');

/** The files that match, compressed or not, a line each. */
export const tracesIn = (folder, pattern) =>
  execFileSync(process.execPath, ['--no-warnings', TRACES, folder, pattern], { encoding: 'utf8' });

/** Among Backscroll's own, and inside the index's compression. Opening a lock's file would let the lock go. */
export const filesHolding = ({ folder }, text) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.parentPath !== folder && !/(\.lock|-shm)$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter(
      (path) =>
        readFileSync(path).includes(text) ||
        (path.endsWith('index.sqlite') &&
          typeof text === 'string' &&
          tracesIn(dirname(path), escapeRegExp(text).replaceAll('\n', '\\n'))),
    );

/** Windows lets nobody remove a database that is open, so there a test goes only as far as `skip`. */
export function removeInUse(path, skip) {
  skip(process.platform === 'win32', 'Windows lets nobody remove a database that is open.');
  rmSync(path, { recursive: true });
}

/** Alternating prompts and replies, as a chat file lists them. */
export const historyOf = (...texts) =>
  texts.map((content, position) => ({ role: position % 2 ? 'assistant' : 'user', content }));

export const chatFrom = (file) =>
  decodeChat(file, { id: '0123456789abcdef', date: '2027-01-01T00:00:00.000Z' });

/** Any tree of messages with any marks and focus. Ids and texts come from small sets, so two chats overlap. */
export const anyChat = fc
  .record({
    nodes: fc.array(
      fc.record({
        up: fc.oneof({ arbitrary: fc.constant(0), weight: 3 }, fc.nat(5)),
        role: fc.constantFrom('user', 'assistant', 'tool', 'system'),
        content: fc.constantFrom('a', 'b', 'ab', '', '数据 \u2028"\\'),
        mark: fc.constantFrom(undefined, undefined, 'excluded', 'pinned'),
        minute: fc.nat(9),
      }),
      { minLength: 1, maxLength: 12 },
    ),
    leaf: fc.nat(),
    focus: fc.option(fc.nat()),
    title: fc.constantFrom('One', 'Two'),
    renamed: fc.option(fc.nat(9)),
  })
  .map(({ nodes, leaf, focus, title, renamed }) => {
    const at = (minute) => `2027-01-01T00:0${minute}:00.000Z`;
    return {
      ...chatFrom({ title, history: [] }),
      messages: nodes.map(({ up, role, content, mark, minute }, n) => ({
        id: `m${n}`,
        parent: n - 1 - up < 0 ? null : `m${n - 1 - up}`,
        role,
        content,
        ...(mark && { [mark]: true, marked_at: at(minute) }),
      })),
      leaf: `m${leaf % nodes.length}`,
      ...(focus !== null && { focus: { after: `m${focus % nodes.length}` } }),
      ...(renamed !== null && { set_at: { title: at(renamed) } }),
    };
  });

/** The store that the window uses, without its threads. */
export function storeOver(library) {
  const disk = {
    ...mapValues(
      chatWrites,
      (run) =>
        async (...args) =>
          run(library, ...args),
    ),
    view: async (id) => library.index.view(id),
    leaveTrace: async (_chat, work) => work(),
  };
  return new Chats(disk, () => {});
}

export const forkInLibrary = (library, id, last) => forkChat(storeOver(library), id, last);
