// What a tool call means, whichever agent made it. Agents name the same few tools and arguments in many ways.

import { attempt, chunk } from 'es-toolkit';
import { diffComm } from 'node-diff3';
import { asList, asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import type { ActionKind } from '#shared/chat/actions';
import { written } from './message-text';
import type { ToolCall } from './work';

/** Names are compared in lower case, by their letters alone. `none` is an agent's own housekeeping. */
const NAMES: Record<ActionKind | 'none', string> = {
  read: 'read readfile readfiles readmanyfiles view viewimage notebookread readcurrentlyopenfile',
  edit: `edit multiedit replace editor editfile editexistingfile strreplace strreplaceeditor strreplacebasededittool
    searchreplace replaceinfile replacestring replacestringinfile multireplacestring multireplacestringinfile
    insertedit inserteditintofile singlefindandreplace notebookedit applypatch applydiff patch`,
  write: 'write writefile writetofile create createfile createnewfile',
  delete: 'delete deletefile removefile',
  run: `bash shell powershell localshell shellcommand execcommand executecommand runcommand runcommands
    runshellcommand runinterminal runterminalcmd runterminalcommand containerexec`,
  search: `grep rg glob find ls list listdir listfiles listdirectory search searchfiles searchfilecontent grepsearch
    filesearch globfilesearch fileglobsearch findfiles findtextinfiles codebasesearch searchcodebase semanticsearch
    ripgreprawsearch websearch searchweb googlewebsearch`,
  fetch: 'fetch webfetch fetchwebpage fetchwebcontent fetchurlcontent',
  agent: 'task agent subagent runsubagent spawnagent invokeagent delegatetoagent newtask',
  tool: '',
  none: `todowrite todoread writetodos updatetodo managetodolist updateplan checklist taskcreate taskupdate tasklist
    taskget taskoutput toolsearch enterplanmode exitplanmode askuserquestion askuser askquestion askfollowupquestion
    requestuserinput reportintent updatetopic submitandexit attemptcompletion taskcomplete completetask
    wait waitagent closeagent bashoutput readbash writestdin`,
};
const KINDS = new Map(
  Object.entries(NAMES).flatMap(([kind, names]) =>
    (names.match(/\w+/g) ?? []).map((name) => [name, kind as ActionKind | 'none']),
  ),
);

const FILE =
  'filepath absolutepath targetfile notebookpath relativeworkspacepath path file files paths include uri';
/** The arguments that may name what is acted on, the likeliest first. */
const TARGETS: Record<ActionKind, string> = {
  read: FILE,
  edit: FILE,
  write: FILE,
  delete: FILE,
  run: 'command cmd commands script',
  search: 'pattern query queries searchterm regex globpattern dirpath targetdirectory path',
  fetch: 'url urls requests prompt',
  agent: 'description prompt message task',
  tool: '',
};
const SHELL = /(?:^|[\\/])(?:(?:ba|z|da)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i;
const PATCH_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)$/m;
const PATCH_KINDS: Record<string, ActionKind> = { Add: 'write', Update: 'edit', Delete: 'delete' };
/** Comparing is quadratic at worst. */
const MOST_LINES_COMPARED = 400;

/** One thing that a call did. Not yet redacted. */
export interface Deed {
  kind: ActionKind;
  target: string;
  diff?: string;
}

const keyOf = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

/** A call may touch several files, or run several commands. */
export function deedsOf({ name, input, result }: ToolCall): Deed[] {
  const parsed = typeof input === 'string' ? (attempt(() => JSON.parse(input))[1] ?? input) : input;
  const named = KINDS.get(keyOf(name.replace(/^(?:copilot_|functions\.)|_v\d$/g, ''))) ?? 'tool';
  if (named === 'none') return [];
  // Some editing tools also view and create, as their `command` says.
  const mode = named === 'edit' && KINDS.get(written(asRecord(parsed).command));
  const kind = mode === 'read' || mode === 'write' ? mode : named;

  const values = isRecord(parsed) ? Object.values(parsed).flat() : [parsed];
  const patch = values.find((value) => typeof value === 'string' && isPatch(value, kind, values));
  if (patch) return patched(written(patch));

  // Each of one call's replacements may name a file of its own.
  const byFile = Map.groupBy(editsIn(asRecord(parsed)), (edit) => asText(argument(edit, FILE)) ?? '');
  if (kind === 'edit' && byFile.size > 0 && !byFile.has(''))
    return [...byFile].map(([target, edits]) => ({ kind, target, diff: diffIn({ edits }) }));

  const targets = targetsIn(parsed, kind);
  if (targets.length === 0) {
    const text = typeof parsed === 'string' ? parsed : JSON.stringify(parsed ?? {});
    return [{ kind: 'tool', target: text === '{}' ? name : `${name} ${text}` }];
  }
  const changes = (kind === 'edit' || kind === 'write') && targets.length === 1;
  const diff = changes || kind === 'delete' ? (hunksOf(result?.diff) ?? diffIn(asRecord(parsed))) : undefined;
  return targets.map((target) => ({ kind, target, diff }));
}

function argument(input: Loose, names: string): unknown {
  const values = new Map(Object.entries(input).map(([name, value]) => [keyOf(name), value]));
  return names
    .split(' ')
    .map((name) => values.get(name))
    .find((value) => value != null);
}

function targetsIn(input: unknown, kind: ActionKind): string[] {
  if (kind === 'tool') return [];
  const value = isRecord(input) ? argument(input, TARGETS[kind]) : input;
  if (!Array.isArray(value)) return [asText(isRecord(value) ? value.path : value) ?? []].flat();
  if (kind === 'run' && !asRecord(input).commands) return [commandLine(value.map(written))];
  return value.flatMap((each) => (Array.isArray(each) ? [] : targetsIn(each, kind)));
}

/** A program and its arguments. Of `bash -lc LINE`, only the line says anything. */
function commandLine(words: string[]): string {
  if (words.length > 2 && SHELL.test(words[0] ?? '') && /^[-/](?:l?c|command)$/i.test(words.at(-2) ?? ''))
    return words.at(-1) ?? '';
  return words.map((word) => (/\s/.test(word) ? JSON.stringify(word) : word)).join(' ');
}

/** OpenAI's models write patches in a form of their own, and some hand them to the shell. */
function isPatch(text: string, kind: ActionKind, values: unknown[]): boolean {
  const isApplied = values.includes('apply_patch') || /^\s*apply_patch\b/.test(text);
  return kind === 'run'
    ? isApplied && PATCH_FILE.test(text)
    : kind === 'edit' && /^\s*\*\*\* Begin Patch/.test(text);
}

function patched(patch: string): Deed[] {
  const [, ...parts] = patch.split(PATCH_FILE);
  const deeds: Deed[] = [];
  for (const [verb = '', path = '', body = ''] of chunk(parts, 3)) {
    const lines = body.split('\n').filter((line) => /^(?:[-+ ]|@@)/.test(line));
    const moved = /^\*\*\* Move to: (.+)$/m.exec(body)?.[1];
    if (moved) deeds.push({ kind: 'delete', target: path.trim() });
    deeds.push({ kind: PATCH_KINDS[verb] ?? 'edit', target: (moved ?? path).trim(), diff: lines.join('\n') });
  }
  return deeds;
}

/** A unified diff without the lines that name its files. */
function hunksOf(diff = ''): string | undefined {
  const start = diff.search(/^@@/m);
  return start < 0 ? undefined : diff.slice(start).trimEnd();
}

const editsIn = ({ edits, replacements }: Loose): Loose[] => asRecords(edits ?? replacements);

function diffIn(input: Loose): string | undefined {
  const edits = editsIn(input);
  const hunks = (edits.length > 0 ? edits : [input]).flatMap((edit) => {
    const before = argument(edit, 'oldstring oldtext oldstr');
    const after = argument(edit, 'newstring newtext newstr newsource content contents filetext');
    return typeof (before ?? after) === 'string' ? ['@@', ...compared(linesOf(before), linesOf(after))] : [];
  });
  return hunks.length > 0 ? hunks.join('\n') : undefined;
}

const linesOf = (text: unknown): string[] =>
  asText(text)
    ?.replace(/\r?\n$/, '')
    .split(/\r?\n/) ?? [];

function compared(before: string[], after: string[]): string[] {
  const parts: { common?: string[]; buffer1?: string[]; buffer2?: string[] }[] =
    Math.max(before.length, after.length) > MOST_LINES_COMPARED
      ? [{ buffer1: before, buffer2: after }]
      : diffComm(before, after);
  const signed = (sign: string, lines: unknown): string[] => asList(lines).map((line) => sign + line);
  return parts.flatMap(({ common, buffer1, buffer2 }) =>
    [signed(' ', common), signed('-', buffer1), signed('+', buffer2)].flat(),
  );
}
