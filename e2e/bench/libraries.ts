// What the benchmarks run on. `npm run bench` passes its options on through the environment.
import { execFile } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { promisify } from 'node:util';
import { once } from 'es-toolkit';
import { jsonl } from '../../electron/formats/agents/test-support';
import { checkout, type User } from '../support/user';
import { corpusOf, markdownIn, turnsIn } from './corpus';

const options = JSON.parse(process.env.BACKSCROLL_BENCH ?? '{}');

export const SMALL = 1000;
export const LARGE = Number(options.size ?? 1_000_000);
export const MEDIUM = Math.min(100_000, LARGE);
/** The peers' executables, where there are any to compare with. */
export const { qmd: QMD, agentsview: AGENTSVIEW }: Record<string, string | undefined> = options;
/** A folder that holds the embedding model. */
export const MODELS: string | undefined = options.models;

const BEAM = join(checkout, '../shared/beam/half.json');
const TEXT: string = options.documents ?? (existsSync(BEAM) ? BEAM : join(checkout, 'node_modules'));

const sources = once(() => (TEXT.endsWith('.json') ? turnsIn(TEXT) : markdownIn(TEXT)));
export const chatsOf = (messages: number, seed?: number) => corpusOf(messages, sources(), seed);
export const textsOf = (messages: number): string[] =>
  [...chatsOf(messages)].flatMap(({ history }) => history.map(({ content }) => content));

/** One JSON file of chats, as a service exports them. */
export function writeExport(user: User, name: string, chats: Iterable<object>): string {
  const path = user.write(name, '[');
  let separator = '';
  for (const chat of chats) {
    appendFileSync(path, separator + JSON.stringify(chat));
    separator = ',';
  }
  appendFileSync(path, ']');
  return path;
}

/** A chat's number is the end of its session's id. */
export const sessionId = (number: number): string =>
  `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;

/** Writes Claude Code's transcript of a session where it would be, a second to a line. Gives their folder. */
export function writeSession(user: User, number: number, date: string, lines: object[]): string {
  const id = sessionId(number);
  const project = `project-${number % 20}`;
  const linked = lines.map((line, at) => ({
    ...line,
    uuid: `${id}-${at}`,
    parentUuid: at > 0 ? `${id}-${at - 1}` : null,
    sessionId: id,
    cwd: `/work/${project}`,
    timestamp: new Date(Date.parse(date) + 1000 * at).toISOString(),
  }));
  const text = linked.map((line) => jsonl(line)).join('');
  return dirname(dirname(user.write(`.claude/projects/-work-${project}/${id}.jsonl`, text)));
}

/** Writes one of the settings files of the user's present home. */
export function setSettings(user: User, name: string, settings: object): void {
  const path = join(user.env.BACKSCROLL_HOME, 'config', `${name}.json`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(settings));
}

/** Gives the user a new, empty home. */
export function adoptNewHome(user: User, name: string): string {
  return adopt(user, join(user.folder, name));
}

/** A backup would start a minute into whatever is being timed. */
function adopt(user: User, home: string): string {
  user.env.BACKSCROLL_HOME = home;
  if (MODELS) user.env.BACKSCROLL_MODELS = MODELS;
  setSettings(user, 'backups', { daily: false });
  setSettings(user, 'meaning', { enabled: false });
  setSettings(user, 'settings', { autoTitles: false });
  return home;
}

/** Points the user at a library of this size, which is built once and must be left as it was found. */
export async function adoptLibraryOf(user: User, messages: number): Promise<string> {
  const home = adopt(user, join(options.libraries ?? process.env.HOME, `${parse(TEXT).name}-${messages}`));
  const built = join(home, 'built');
  if (!existsSync(built)) {
    const source = writeExport(user, 'library.json', chatsOf(messages));
    await user.json('import', source);
    rmSync(source);
    writeFileSync(built, '');
  }
  // Brings the index up to date, should a newer build have changed its layout.
  await user.json('list', '--limit', '1');
  return home;
}

/** Runs a task of `embedding.ts`, and gives what it printed. */
export async function embeddingTask(user: User, ...args: string[]): Promise<string> {
  const script = [join(checkout, 'e2e/bench/run.js'), 'embedding', MODELS, ...args];
  return (await promisify(execFile)(process.execPath, script, { env: user.env })).stdout;
}
