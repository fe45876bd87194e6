// A rewind, a fork or a move to the background starts a new transcript, which makes sense only with the earlier one.
import { createReadStream, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { maxBy, memoize, minBy, noop, once, pickBy } from 'es-toolkit';
import { asText } from '#shared/base/json';
import { jsonLines } from '../json/lines';
import { decompressed } from '../reading/compressed';
import { parseJson } from '../reading/parse-json';
import type { SourceFile } from '../reading/reader';
import { textOf, wholeText } from '../reading/text-stream';
import type { AgentFormat, Facts } from './agent-format';
import { sessionPath } from './database';
import { opensPrivately, type Session } from './session';

const MOST_OPENING_LINES = 500;
const EXTENSION = /\.jsonl?(?:\.zst|\.gz)?$/;
const DATED_PREFIX = /^(?:rollout|session)-(?:\d{4}-\d\d-\d\dT\d\d(?:-\d\d(?=-))+-)?/;
/** Gemini CLI's file names hold only this much of an id. */
const SHORT_ID = 8;

/** The transcripts of one tool that are at hand. */
export interface Shelf {
  format: AgentFormat;
  paths(): string[];
  nameOf(path: string): string;
  open(path: string): SourceFile;
  read(path: string): Promise<Session>;
  /** The path of the format's `titlesFile`. */
  titles?: string;
}

export class Relatives {
  private readonly paths = once(() =>
    this.shelf.paths().filter((path) => EXTENSION.test(this.shelf.nameOf(path))),
  );
  private readonly pathsById = once(() =>
    Map.groupBy(
      this.paths().flatMap((path) => this.idsIn(path).map((id) => ({ id, path }))),
      ({ id }) => id,
    ),
  );
  /** One that cannot be read is as good as gone. */
  private readonly read = memoize((path: string) => this.shelf.read(path).catch(noop));
  private readonly firstIdIn = memoize(async (path: string) => {
    const hasBegun = ({ said }: Session): boolean => said.length > 0;
    return (await openingOf(this.shelf.format, this.shelf.open(path), hasBegun)).said[0]?.id;
  });
  private readonly titles = once(async () => {
    const { titles: path, open } = this.shelf;
    const titles = new Map<unknown, string | undefined>();
    if (path)
      for await (const { record } of jsonLines(textOf(open(path))))
        if (record) titles.set(record.id, asText(record.thread_name));
    return titles;
  });

  /** A missing or damaged one is as good as an empty one: no message is in it. */
  private readonly companionAt = memoize(async (path: string): Promise<unknown> => {
    const read = async (): Promise<unknown> => {
      const text = await wholeText(this.shelf.open(path));
      return path.endsWith('.yaml')
        ? (await import('yaml')).parse(text, { schema: 'failsafe', logLevel: 'error' })
        : parseJson(text);
    };
    return read().catch(noop);
  });

  constructor(private readonly shelf: Shelf) {}

  /** What the tool keeps apart from a session's transcript. */
  async factsOf(id: string | undefined, path: string): Promise<Facts> {
    const { companion } = this.shelf.format;
    const beside = companion && (await this.companionAt(join(dirname(path), companion.pathFor(path))));
    const title = id && (await this.titles().catch(noop))?.get(id);
    return pickBy({ title, ...companion?.factsIn(beside, path) }, Boolean);
  }

  /** With its earlier turns, its title and the id of its original. `base` remains only if that is gone. */
  async whole(own: Session, path: string, knownOriginal?: string): Promise<Session> {
    const session = await this.joined(own, new Set([path]));
    await this.addDelegated(session, path, new Set([path]));
    const original = knownOriginal ?? (own.isBackground && (await this.originalOf(own, path)));
    const ids = original && original !== own.id && { id: original, copyId: own.id };
    return { ...session, ...ids, ...(await this.factsOf(own.id, path)) };
  }

  /** A session, the other transcripts that it has, and all that any of them goes on from. */
  async lineageOf(own: Session, ownPath: string): Promise<Session[]> {
    const sessions = [own];
    const seen = new Set([ownPath]);
    for (const { id, sources } of sessions) {
      const named = [id ?? '', ...(sources?.ids ?? [])].flatMap((each) => this.pathsOf(each));
      for (const path of [...named, ...(await this.pathsThatGave(sources?.replies, id))]) {
        const session = !seen.has(path) && (await this.read(path));
        seen.add(path);
        if (session) sessions.push(session);
      }
    }
    return sessions;
  }

  /** What a subagent does is part of its parent's work. */
  private async addDelegated({ id = '', said }: Session, path: string, seen: Set<string>): Promise<void> {
    for (const call of said.flatMap(({ calls = [] }) => calls)) {
      const { subagent = '' } = call;
      if (!/^[\w-]+$/.test(subagent)) continue;
      const folder = /^[\w-]+$/.test(id) ? this.shelf.format.subagentFolder?.(id) : undefined;
      const own = this.shelf.format.database
        ? sessionPath(path, subagent)
        : (this.pathsOf(subagent)[0] ?? join(dirname(path), folder ?? '', `${subagent}.jsonl`));
      const session = !seen.has(own) && (await this.read(own));
      if (!session) continue;
      await this.addDelegated(session, own, seen.add(own));
      call.delegated = session.said;
    }
  }

  private async joined(own: Session, seen: Set<string>): Promise<Session> {
    const { base } = own;
    const path = base && this.pathsOf(base.id).find((each) => this.idsIn(each).at(-1) === base.id);
    const found = path && !seen.has(path) && (await this.read(path));
    if (!found) return own;
    const earlier = await this.joined(found, seen.add(path));
    const said = [...earlier.said.filter(({ ordinal = 0 }) => ordinal < base.end), ...own.said];
    return {
      ...own,
      date: earlier.id === own.id ? earlier.date : own.date,
      title: own.title ?? earlier.title,
      said,
      omitted: [...(earlier.omitted ?? []), ...(own.omitted ?? [])],
      isPrivate: earlier.isPrivate || opensPrivately(said),
      sources: { ids: [earlier, own].flatMap(({ id, sources }) => [id ?? [], sources?.ids ?? []].flat()) },
      base: earlier.base,
    };
  }

  /** A copy keeps its messages' ids. So does a fork, but that has gone its own way since. */
  private async originalOf(own: Session, ownPath: string): Promise<string | undefined> {
    const ids = new Set(own.said.map(({ id }) => id));
    const named = new Set(own.sources?.ids?.flatMap((id) => this.pathsOf(id)));
    const kin = [own];
    for (const path of this.paths()) {
      if (path === ownPath) continue;
      const isKin = named.has(path) || (await this.firstIdIn(path).catch(noop)) === own.said[0]?.id;
      const session = isKin ? await this.read(path) : undefined;
      if (session?.said.some(({ id }) => id && ids.has(id))) kin.push(session);
    }
    const likeness = ({ said }: Session): number => {
      const shared = said.filter(({ id }) => ids.has(id)).length;
      return shared + shared / said.length;
    };
    const inFront = kin.filter(({ isBackground }) => !isBackground);
    return (maxBy(inFront, likeness) ?? minBy(kin, ({ said }) => said.length))?.id;
  }

  /** The other sessions that hold at least half of these replies. */
  private async pathsThatGave(replies: string[] = [], except?: string): Promise<string[]> {
    if (replies.length === 0) return [];
    const paths: string[] = [];
    for (const path of this.paths()) {
      const { id, said = [], omitted = [] } = (await this.read(path)) ?? {};
      const texts = new Set([...said, ...omitted].map(({ text }) => text));
      if (id !== except && replies.filter((text) => texts.has(text)).length * 2 >= replies.length)
        paths.push(path);
    }
    return paths;
  }

  private pathsOf(id: string): string[] {
    const found = this.pathsById().get(id) ?? this.pathsById().get(id.slice(0, SHORT_ID)) ?? [];
    return found.map(({ path }) => path);
  }

  /** The session's id, and after a rewind in Codex, that of the new part. */
  private idsIn(path: string): string[] {
    return this.shelf.nameOf(path).replace(EXTENSION, '').replace(DATED_PREFIX, '').split('_');
  }
}

/** A session as far as its first lines tell, from as few of them as will do. */
export async function openingOf(
  format: AgentFormat,
  file: SourceFile,
  isEnough: (session: Session) => boolean,
): Promise<Session> {
  const log = format.newLog(file.path);
  for await (const { number, record } of jsonLines(textOf(file))) {
    if (record) log.add(record);
    if (isEnough(log.session()) || number > MOST_OPENING_LINES) break;
  }
  return log.session();
}

export function transcriptAt(path: string): SourceFile {
  const { size, mtime } = statSync(path);
  return decompressed({ path, size, modified: mtime, open: async () => createReadStream(path) });
}
