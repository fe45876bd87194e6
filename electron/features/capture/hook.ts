// Our entries among the hooks of Claude Code, and of the tools that copy its form. Everything else in such a file
// stays byte for byte.

import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from 'es-toolkit';
import type { Node } from 'jsonc-parser';
import { findNodeAtLocation, getNodeValue, parseTree } from 'jsonc-parser';
import { coded } from '#shared/base/errors';
import { asList, asRecord } from '#shared/base/json';
import { makeFolder, replaceFile, stampOf, syncFolders } from '../../system/files';
import type { Home } from '../../system/home';
import {
  installLauncher,
  launcherCommand,
  launcherPath,
  powerShellWord,
  shellWord,
} from '../../system/launcher';

export interface Hook {
  /** The settings that hold it. */
  file: string;
  event: string;
  args: string[];
  /** Its output is for the agent to read. */
  prints?: boolean;
  /** It is Claude Code's, which also takes a command as a list, and a time limit in seconds. */
  isClaudes?: boolean;
}

const TIMEOUT_SECONDS = 10;

function hookFor(home: Home, hook: Hook): object {
  const { command, args } = launcherCommand(home, hook.args);
  const ending = hook.prints ? '2>/dev/null' : '>/dev/null 2>&1';
  // Windows has no one shell to quote for. Elsewhere, `|| true` keeps even an uninstalled Backscroll quiet.
  const onWindows = hook.isClaudes
    ? { command, args }
    : { command: [command, ...args.map(powerShellWord)].join(' ') };
  const run =
    process.platform === 'win32'
      ? onWindows
      : { command: `${[command, ...args].map(shellWord).join(' ')} ${ending} || true` };
  return { type: 'command', ...run, timeout: hook.isClaudes ? TIMEOUT_SECONDS : undefined };
}

/** Returns how many of `hooks` and its event's list were there before, or nothing if the hook was. */
export async function addHook(home: Home, hook: Hook): Promise<number | undefined> {
  await installLauncher(home);
  let depth: number | undefined;
  await editSettings(hook.file, (text) => {
    const { top, hooks, list } = placesIn(text, hook);
    if (ourHook(home, text, hook)) return text;
    const group = { hooks: [hookFor(home, hook)] };
    depth = list ? 2 : hooks ? 1 : 0;
    if (list) return withAppended(text, list, group);
    return hooks
      ? withAppended(text, hooks, [group], hook.event)
      : withAppended(text, top, { [hook.event]: [group] }, 'hooks');
  });
  return depth;
}

/** Also removes what was made to hold the hook, unless something else has moved in. */
export async function removeHook(home: Home, which: Hook, depth = 0): Promise<void> {
  await editSettings(which.file, function without(text: string): string {
    const hook = ourHook(home, text, which);
    if (!hook) return text;
    const { hooks, list } = placesIn(text, which);
    const group = hook.parent?.parent?.parent;
    const isAlone = (node?: Node): boolean => node?.children?.length === 1;
    let doomed: Node | undefined = hook;
    if (isAlone(hook.parent)) doomed = group;
    if (doomed === group && isAlone(list) && depth < 2) doomed = list;
    if (doomed === list && isAlone(hooks) && depth < 1) doomed = hooks;
    return without(withRemoved(text, doomed ?? hook));
  });
}

/** Throws if the settings cannot be understood. */
export function hasHook(home: Home, hook: Hook): boolean {
  return ourHook(home, readSettings(hook.file), hook) !== undefined;
}

function ourHook(home: Home, text: string, hook: Hook): Node | undefined {
  const launcher = launcherPath(home);
  const isOurs = (node: Node): boolean => {
    const { command, args } = asRecord(getNodeValue(node));
    return (
      [shellWord, powerShellWord].some((word) =>
        String(command).includes([launcher, ...hook.args].map(word).join(' ')),
      ) || [launcher, ...hook.args].every((word) => asList(args).includes(word))
    );
  };
  const groups = placesIn(text, hook).list?.children ?? [];
  return groups.flatMap((group) => findNodeAtLocation(group, ['hooks'])?.children ?? []).find(isOurs);
}

function placesIn(text: string, { event }: Hook): { top: Node; hooks?: Node; list?: Node } {
  // Claude Code reads plain JSON. A byte-order mark becomes a space, which keeps the offsets.
  const json = text.replace(/^\ufeff/, ' ');
  const [error, value] = attempt<unknown, Error>(() => JSON.parse(json));
  if (error) throw coded('hookNotJson');
  const top = parseTree(json);
  const hooks = top && findNodeAtLocation(top, ['hooks']);
  const list = hooks && findNodeAtLocation(hooks, [event]);
  // With a key given twice, the two parsers would pick different ones.
  const isUnambiguous =
    JSON.stringify(hooks && getNodeValue(hooks)) === JSON.stringify(asRecord(value).hooks);
  if (
    top?.type !== 'object' ||
    (hooks && hooks.type !== 'object') ||
    (list && list.type !== 'array') ||
    !isUnambiguous
  )
    throw coded('hookOddForm');
  return { top, hooks, list };
}

/** `blank` stands for a file that is empty or missing. */
export function readSettings(path: string, blank = '{}\n'): string {
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  const text = existsSync(path) ? decoder.decode(readFileSync(path)) : '';
  return text.trim() ? text : blank;
}

export async function editSettings(
  file: string,
  edit: (text: string) => string,
  blank?: string,
): Promise<void> {
  // Settings are often a link into a repository of dotfiles, which has to stay a link.
  const path = lstatSync(file, { throwIfNoEntry: false }) ? realpathSync(file) : file;
  const stamp = stampOf(path);
  const before = readSettings(path, blank);
  const after = edit(before);
  if (after === before) return;
  await makeFolder(dirname(path));
  await replaceFile(path, after, stamp, stamp ? statSync(path).mode & 0o777 : undefined);
  await syncFolders([dirname(path)]);
}

const endOf = ({ offset, length }: Node): number => offset + length;

/**
 * Adds a last item to an array or, with a key, to an object, in the indentation of the text around it.
 * jsonc-parser's own edits would reformat the user's neighbouring lines.
 */
export function withAppended(text: string, parent: Node, value: unknown, key?: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const last = parent.children?.at(-1);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? (text.trim() === '{}' ? '  ' : '');
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', parent.offset) + 1))?.[0] ?? '';
  const lineStart = step && newline + outer + step;
  const label = key === undefined ? '' : `${JSON.stringify(key)}:${step && ' '}`;
  const item = lineStart + label + JSON.stringify(value, null, step).replaceAll('\n', lineStart);
  if (last) return `${text.slice(0, endOf(last))},${item}${text.slice(endOf(last))}`;
  const closing = step && parent.length === 2 ? newline + outer : '';
  return text.slice(0, parent.offset + 1) + item + closing + text.slice(parent.offset + 1);
}

/** Removes an array's item or an object's member, with the comma and the space that set it apart. */
export function withRemoved(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const { parent = node } = node;
  const siblings = parent.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const next = siblings[siblings.indexOf(node) + 1];
  if (previous) return text.slice(0, endOf(previous)) + text.slice(endOf(node));
  if (next) return text.slice(0, node.offset) + text.slice(next.offset);
  return text.slice(0, parent.offset + 1) + text.slice(endOf(parent) - 1);
}
