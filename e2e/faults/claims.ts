// Judges a library by its files alone, with none of the product's code.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { attempt, difference, intersection, memoize, sumBy } from 'es-toolkit';
import type { User } from '../support/user';
import { tracesOf } from './support';

export type Claim =
  | [kind: 'said' | 'summarised' | 'remembered' | 'savedPrompt' | 'backedUp', word: string]
  | [kind: 'private' | 'embedded', chat: string]
  /** Its project gives it this word, once. */
  | [kind: 'instructed', chat: string, word: string]
  /** Once no chat has a `doomed` word, nothing else may. An `erased` one must have gone. */
  | [kind: 'doomed' | 'erased', word: string, chat?: string]
  | [kind: 'place', chat: string, place: 'chats' | 'trash' | 'either'];

/** What a fresh process finds in the index. */
export interface Indexed {
  root: string;
  /** Of the index, and of the vectors. */
  soundness: unknown[];
  unreadable: unknown[];
  /** Each chat's active branch. */
  chats: Record<string, string[]>;
  /** The chats that are not private. */
  open: string[];
  /** What each chat gets from its project. */
  projects: Record<string, string>;
  vectors: { owner: string; isWhole: number }[];
  /** Of the words that it was asked to search for. */
  found: string[];
}

/** In the places that are Backscroll's own, apart from Chromium's files, and the backups, which the next one tidies. */
export function temporaryFiles({ folder, home }: User) {
  const walk = (path: string): string[] =>
    // A killed sync leaves git to finish by itself, so its folders can change.
    (attempt(() => readdirSync(path, { withFileTypes: true }))[1] ?? []).flatMap((entry) => {
      if (/\.tmp$|^\.backscroll-moving$/.test(entry.name)) return join(path, entry.name);
      return entry.isDirectory() && !/^window$|backups$/.test(entry.name) ? walk(join(path, entry.name)) : [];
    });
  return [home, join(folder, 'drives')].flatMap(walk);
}

/** The text of each set's latest backup. It throws unless every backup is whole. */
function backedUpText(user: User) {
  const names = [user.home, join(user.folder, 'drives')]
    .flatMap((folder) => user.filesUnder(folder))
    .filter((path) => /backups.[0-9a-f]{16}.[^/\\]+Z\.json$/.test(path));
  const copyIn = memoize((key: string) => {
    const [set, path, hash] = JSON.parse(key);
    const bytes = readFileSync(join(set, 'files', hash.slice(0, 2), hash));
    if (createHash('sha256').update(`${path}\0`).update(bytes).digest('hex') !== hash)
      throw new Error(`A backup's copy of ${path} is damaged.`);
    return bytes.toString();
  });
  const latest = new Map<string, string[]>();
  for (const name of names.sort()) {
    const copy = ({ path = '', hash }) => copyIn(JSON.stringify([dirname(name), path, hash]));
    const { lists } = JSON.parse(readFileSync(name, 'utf8'));
    latest.set(dirname(name), lists.flatMap((hash) => JSON.parse(copy({ hash }))).map(copy));
  }
  return [...latest.values()].join();
}

/** All that the product has acknowledged, and all that was ever seen in a file. */
export class Claims {
  private readonly words = {
    said: new Set<string>(),
    summarised: new Set<string>(),
    remembered: new Set<string>(),
    savedPrompt: new Set<string>(),
    backedUp: new Set<string>(),
    private: new Set<string>(),
    embedded: new Set<string>(),
  };
  private readonly instructed: [chat: string, word: string][] = [];
  private readonly doomed = new Map<string, { chat?: string; isErased: boolean }>();
  private readonly places = new Map<string, string>();
  private readonly seen = new Set<string>();

  constructor(private readonly user: User) {}

  get acknowledged() {
    return sumBy(Object.values(this.words), ({ size }) => size);
  }

  get latest() {
    return [...this.words.said].slice(-3);
  }

  add(claim: Claim) {
    if (claim[0] === 'place') this.places.set(claim[1], claim[2]);
    else if (claim[0] === 'instructed') this.instructed.push([claim[1], claim[2]]);
    else if (claim[0] === 'doomed' || claim[0] === 'erased')
      this.doomed.set(claim[1], { chat: claim[2], isErased: claim[0] === 'erased' });
    else this.words[claim[0]].add(claim[1]);
  }

  /** A power cut may cost the latest vectors, which are made again. */
  forgetCaches() {
    this.words.embedded.clear();
  }

  check({ root, soundness, unreadable, chats, open, projects, vectors, found }: Indexed, sought: string[]) {
    const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
    const parsed = (name: string) =>
      existsSync(join(root, name))
        ? this.user.filesUnder(join(root, name)).map((path) => JSON.parse(read(path)))
        : [];
    const missingFrom = (text: string, words: Set<string>) =>
      [...words].filter((word) => !text.includes(word));
    const messagesOf = ({ history, branches = [] }) => [...history, ...branches];
    const wordsIn = (files) =>
      new Set(files.flatMap(messagesOf).flatMap(({ content }) => content.split(' ')));

    expect(temporaryFiles(this.user), 'temporary files').toEqual([]);
    const prompts = this.user.filesUnder(join(root, 'prompts')).map(read).join();
    expect(missingFrom(prompts, this.words.savedPrompt), 'lost saved prompts').toEqual([]);
    expect(missingFrom(backedUpText(this.user), this.words.backedUp), 'lost from backups').toEqual([]);
    const [listed, trashed] = ['chats', 'trash', 'deleted'].map(parsed);
    const present = wordsIn([...listed, ...trashed]);
    const lost = [...this.words.said, ...this.seen].filter((word) => !present.has(word));
    expect(lost, 'lost messages').toEqual([]);
    const summaries = [...listed, ...trashed].flatMap(({ summaries = [] }) =>
      summaries.map(({ text }) => text),
    );
    expect(difference([...this.words.summarised], summaries), 'lost summaries').toEqual([]);
    for (const word of present) if (/^w[0-9a-f]{16}$/.test(word)) this.seen.add(word);

    const attachments = listed.flatMap((chat) =>
      messagesOf(chat).flatMap(({ attachments = [] }) => attachments.map(({ file }) => join(chat.id, file))),
    );
    expect(
      attachments.filter((path) => !read(join(root, 'attachments', path))),
      'lost attachments',
    ).toEqual([]);

    const [note, receipts] = ['MEMORY.md', 'events.jsonl'].map((name) => read(join(root, 'memory', name)));
    const promoted = receipts.split('\n').flatMap((line) => (line ? JSON.parse(line).summary : []));
    const forgotten = [...this.words.remembered].filter(
      (word) => !note.includes(word) || !promoted.includes(word),
    );
    expect(forgotten, 'lost memory').toEqual([]);

    const holds = (files, chat) => files.some(({ id }) => id === chat);
    const misplaced = [...this.places].filter(
      ([chat, place]) =>
        place !== 'either' &&
        [
          !holds(listed, chat),
          holds(trashed, chat),
          existsSync(join(root, 'deleted', `${chat}.json`)),
        ].includes(place !== 'trash'),
    );
    expect(misplaced, 'deletes and restores that did not last').toEqual([]);

    expect(intersection(open, [...this.words.private]), 'chats that are no longer private').toEqual([]);
    const uninstructed = this.instructed.filter(
      ([chat, word]) => chat in projects && projects[chat].split(word).length !== 2,
    );
    expect(uninstructed, 'instructions and documents that are lost or doubled').toEqual([]);

    const owners = vectors.map(({ owner }) => owner);
    expect(
      vectors.filter(({ isWhole }) => !isWhole),
      'torn vectors',
    ).toEqual([]);
    expect(difference([...this.words.embedded], owners), 'lost vectors').toEqual([]);
    this.words.embedded.clear();

    const stored = JSON.stringify([listed, trashed]);
    const gone = [...this.doomed].filter(([word, { isErased }]) => isErased || !stored.includes(word));
    const traces = gone.length > 0 ? tracesOf(this.user, gone.map(([word]) => word).join('|')) : [];
    expect(
      traces.filter((path) => /^(backscroll|drives)\//.test(path)),
      'erased text',
    ).toEqual([]);
    expect(
      gone.filter(([, { chat = '' }]) => owners.includes(chat)),
      'erased vectors',
    ).toEqual([]);
    this.doomed.clear();

    expect({ soundness, unreadable }).toEqual({ soundness: ['ok', 'ok'], unreadable: [] });
    const onDisk = listed.map(({ id, history }) => [id, history.map(({ content }) => content)]);
    expect(chats, 'the index against the files').toEqual(Object.fromEntries(onDisk));
    const searchable = wordsIn(listed);
    expect(found, 'search').toEqual(sought.filter((word) => searchable.has(word)));
  }
}
