import type { Dirent } from 'node:fs';
import { basename, dirname, join, normalize, posix } from 'node:path';
import { attempt, memoize } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { asRecord } from '#shared/base/json';
import type { Keep } from '#shared/chat/actions';
import type { Problem } from '#shared/import-report';
import { walkTree } from '../../system/walk-tree';
import { type JsonLine, jsonLines, recordsInHead } from '../json/lines';
import { jsonRecords } from '../json/records';
import { decompressed } from '../reading/compressed';
import type { FileReader, Found, Source, SourceFile } from '../reading/reader';
import { textOf, wholeText } from '../reading/text-stream';
import type { AgentFormat } from './agent-format';
import { fileOf, readStored, sessionsIn } from './database';
import { Relatives, transcriptAt } from './relatives';
import { type Session, type SessionLog, sessionChat } from './session';

const MOST_NAMED = 5;

/**
 * Long tool output is kept beside the sessions, and may look like anything, a transcript included. So is
 * Cline's second copy of a task, as its screen showed it.
 */
export const spilledOutput: FileReader = {
  recognises: ({ path }) =>
    /(?:^|\/)(?:[0-9a-f-]{36}\/tool-results|tool-outputs\/session-[\w-]+)\/|\/ui_messages\.json$/.test(path),
  async *read() {},
};

export function sessionReader(format: AgentFormat): FileReader {
  const { agent, database } = format;
  const relativesOf = relativesFinder(format);
  const isDatabase = ({ head, path }: Source): boolean =>
    head.startsWith('SQLite format 3\0') && database?.name.test(path) === true;

  async function chatOf(own: Session, path: string, source: Source): Promise<Found> {
    // In a folder, a subagent's work is part of its parent's tool calls.
    if (own.isSubagent) return sessionChat(agent, source.isChosen ? own : { said: [] }, source);
    const relatives = relativesOf(source);
    const session = await relatives.whole(own, path);
    const place = !session.cwd && placeOnDisk(source) ? format.folderOf?.(path, []) : undefined;
    if (place?.isProject) session.cwd = place.folder;
    session.isPrivate ||= (await relatives.lineageOf(own, path)).some(({ isPrivate }) => isPrivate);
    return sessionChat(agent, session, source);
  }

  return {
    wasMisread: format.wasMisread,
    recognises(source: Source): boolean {
      const { head } = source;
      if (isDatabase(source) || format.asText?.opening.test(head)) return true;
      const records = recordsInHead(head);
      if (records.length > 0 && !opensDocument(head)) return records.some(format.isOwn);
      return /^\s*[[{]/.test(head) && format.isOwnOpening(head);
    },
    async *read(source: Source) {
      const location = placeOnDisk(source);
      if (database && isDatabase(source)) {
        // Unpacking one would make a copy of the keys in it.
        if (!location?.endsWith('.db')) throw coded('databasePacked');
        for (const path of sessionsIn(database, location).keys())
          yield await chatOf(readStored(format, path, source.keep), path, source);
        return;
      }
      const log = format.newLog(location ?? source.path, source.keep);
      yield* await readWhole(format, source, log);
      yield await chatOf(log.session(), location ?? source.path, source);
    },
  };
}

/** What an archive unpacked has another name, and nothing of its tool's around it. */
const placeOnDisk = ({ location, path }: SourceFile): string | undefined =>
  location && basename(location).startsWith(posix.basename(path)) ? location : undefined;

/** A transcript's relatives came in the same folder or archive, or lie beside it where its tool keeps them. */
function relativesFinder(format: AgentFormat): (source: Source) => Relatives {
  const finders = new WeakMap<SourceFile[], (folders: string) => Relatives>();
  const among = (neighbours: SourceFile[], folders: string[], keep?: Keep): Relatives => {
    const keyOf = (file: SourceFile): string => normalize(placeOnDisk(file) ?? file.path);
    const files = new Map(neighbours.map((file) => [keyOf(file), file]));
    const fileAt = (path: string): SourceFile => {
      const file = files.get(normalize(path));
      return file ? decompressed(file) : transcriptAt(path);
    };
    const titles = neighbours.find(({ path }) => posix.basename(path) === format.titlesFile);
    return new Relatives({
      paths: () => [...new Set([...files.keys(), ...folders.flatMap(transcriptsUnder)])],
      nameOf: (path) => basename(files.get(path)?.path ?? path),
      async read(path): Promise<Session> {
        if (fileOf(path) !== path) return readStored(format, path, keep);
        const log = format.newLog(fileAt(path).path, keep);
        await readWhole(format, fileAt(path), log);
        return log.session();
      },
      open: fileAt,
      format,
      titles: titles
        ? keyOf(titles)
        : format.titlesFile && folders[0] && join(dirname(folders[0]), format.titlesFile),
    });
  };
  return (source) => {
    const { neighbours, isChosen, keep } = source;
    const find =
      finders.get(neighbours) ?? memoize((key: string) => among(neighbours, JSON.parse(key), keep));
    finders.set(neighbours, find);
    const location = placeOnDisk(source);
    const isNew = (folder: string): boolean => isChosen || folder !== dirname(location ?? '');
    return find(JSON.stringify((location && format.kinFolders?.(location).filter(isNew)) ?? []));
  };
}

/** Those in folders that are named after dates are included. */
function transcriptsUnder(folder: string): string[] {
  const skips = (entry: Dirent): boolean => entry.isDirectory() && !/^\d+$/.test(entry.name);
  const [, tree] = attempt(() => walkTree(folder, { skips, links: 'skip' }));
  return tree?.files.map((path) => join(folder, path)) ?? [];
}

/** Gives the log every record of a file, and returns what was damaged. */
export async function readWhole(format: AgentFormat, file: SourceFile, log: SessionLog): Promise<Problem[]> {
  const head = await openingIn(file);
  if (format.asText?.opening.test(head)) {
    for (const record of format.asText.records(await wholeText(file))) log.add(record);
    return [];
  }
  if (opensDocument(head)) {
    const problems: Problem[] = [];
    for await (const entry of jsonRecords(textOf(file), (value) => format.isOwn(asRecord(value)))) {
      if ('value' in entry) log.add(asRecord(entry.value));
      else if (problems.length < MOST_NAMED) problems.push({ source: file.path, reason: entry.problem });
    }
    return problems;
  }
  let ending = '';
  async function* text(): AsyncGenerator<string> {
    for await (const chunk of textOf(file)) {
      ending = chunk.trimEnd().at(-1) ?? ending;
      yield chunk;
    }
  }
  const damaged: number[] = [];
  let last: JsonLine | undefined;
  for await (last of jsonLines(text())) {
    if (last.record) log.add(last.record);
    else damaged.push(last.number);
  }
  if (!last) return [{ source: file.path, reason: 'It has no whole line of JSON that ends in a line feed.' }];
  // A copy that was taken in mid-line may have been given a line feed since.
  if (!last.record && ending !== '}') damaged.pop();
  return damageIn(file.path, damaged);
}

/** Lines count from 0. */
export function damageIn(source: string, lines: number[]): Problem[] {
  if (lines.length === 0) return [];
  const named = lines.slice(0, MOST_NAMED).map((number) => number + 1);
  const list =
    named.join(', ') + (lines.length > named.length ? ` and ${lines.length - named.length} more` : '');
  const subject = lines.length === 1 ? `Line ${list} is` : `Lines ${list} are`;
  return [{ source, reason: `${subject} damaged. The rest was read.` }];
}

/** An indented object or a list of records, as opposed to a record on each line. */
const opensDocument = (head: string): boolean => /^\s*(?:\{[ \t]*\r?\n|\[\s*\{)/.test(head);

async function openingIn(file: SourceFile): Promise<string> {
  for await (const head of textOf(file)) return head;
  return '';
}
