// What the benchmarks run on. `npm run bench` passes its options on through the environment.
import { appendFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { once } from 'es-toolkit';
import { checkout, type User } from '../support/user';
import { corpusOf, markdownIn } from './corpus';

const options = JSON.parse(process.env.BACKSCROLL_BENCH ?? '{}');

export const SMALL = 1000;
export const LARGE = Number(options.size ?? 1_000_000);
export const MEDIUM = Math.min(100_000, LARGE);
export const SIZES = [...new Set([SMALL, MEDIUM, LARGE])];
/** The peer's executable, if there is one to compare with. */
export const QMD: string | undefined = options.qmd;

const documents = once(() => markdownIn(options.documents ?? join(checkout, 'node_modules')));
export const chatsOf = (messages: number, seed?: number) => corpusOf(messages, documents(), seed);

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

/** A folder with a file for each text. */
export function writeFolder(user: User, name: string, extension: string, texts: string[]): string {
  const paths = texts.map((text, number) => user.write(`${name}/${number}.${extension}`, text));
  return dirname(paths[0]);
}

/** Points the user at a library of this size, which is built once and must not be changed. */
export async function adoptLibraryOf(user: User, messages: number): Promise<void> {
  const home = join(options.libraries ?? process.env.HOME, String(messages));
  const built = join(home, 'built');
  user.env.BACKSCROLL_HOME = home;
  if (!existsSync(built)) {
    const source = writeExport(user, 'library.json', chatsOf(messages));
    await user.json('import', source);
    rmSync(source);
    writeFileSync(built, '');
  }
  // Brings the index up to date, should a newer build have changed its layout.
  await user.json('list', '--limit', '1');
}

/** Gives the user a new, empty home. */
export function adoptNewHome(user: User, name: string): string {
  user.env.BACKSCROLL_HOME = join(user.folder, name);
  return user.env.BACKSCROLL_HOME;
}
