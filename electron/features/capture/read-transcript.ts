// Nearly all of a transcript is tool output. Once it has been read, only the lines that mattered and those
// added since are read again, so following costs as much as the conversation and not as much as the file.

import { type FileHandle, open } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { coded } from '#shared/base/errors';
import type { CaptureTool } from '#shared/capture';
import type { Keep } from '#shared/chat/actions';
import type { Problem } from '#shared/import-report';
import type { AgentFormat } from '../../formats/agents/agent-format';
import { AGENTS } from '../../formats/agents/agent-list';
import { readStored } from '../../formats/agents/database';
import { Relatives, transcriptAt } from '../../formats/agents/relatives';
import type { Session } from '../../formats/agents/session';
import { damageIn, readWhole } from '../../formats/agents/session-reader';
import { jsonLines } from '../../formats/json/lines';
import type { Bookmark } from '../../store/capture-ledger';
import { hashOf } from '../../system/hash';
import { scanTool } from './tools';

const CHUNK_BYTES = 256 * 1024;
const SAMPLE_BYTES = 1024;
const LINE_FEED = 0x0a;

export interface TranscriptReading {
  session: Session;
  /** Whether anything that matters was added. */
  hasNews: boolean;
  bookmark?: Bookmark;
  damage: Problem[];
}

/** Those in a tool's own folders. */
export function relativesUnder(
  tool: CaptureTool,
  root: string,
  read: (path: string) => Promise<Session>,
): Relatives {
  const format = AGENTS[tool];
  const paths = (): string[] => scanTool(tool, root).transcripts;
  const titles = format.titlesFile && join(root, format.titlesFile);
  return new Relatives({ format, paths, nameOf: basename, open: transcriptAt, read, titles });
}

export async function readTranscript(
  format: AgentFormat,
  path: string,
  earlier?: Bookmark,
  keep?: Keep,
): Promise<TranscriptReading> {
  if (format.database) return { session: readStored(format, path, keep), hasNews: true, damage: [] };
  const log = format.newLog(path, keep);
  if (!path.endsWith('.jsonl')) {
    const damage = await readWhole(format, transcriptAt(path), log);
    return { session: log.session(), hasNews: true, damage };
  }

  await using file = await open(path);
  const hasGrown = earlier?.fingerprint === (await fingerprintOf(file, earlier?.end ?? 0));
  const from: Omit<Bookmark, 'fingerprint'> = earlier && hasGrown ? earlier : { end: 0, lines: 0, spans: [] };
  for await (const { record } of jsonLines(decoded(bytesOf(file, from.spans)))) if (record) log.add(record);

  const lineStarts = [from.end];
  const spans = structuredClone(from.spans);
  const damaged: number[] = [];
  let hasNews = !hasGrown;
  const added = notingLineStarts(bytesOf(file, [[from.end, (await file.stat()).size]]), lineStarts);
  for await (const { number, record } of jsonLines(decoded(added))) {
    if (!record) damaged.push(from.lines + number);
    if (!record || !log.add(record)) continue;
    hasNews = true;
    const [start = 0, end] = [lineStarts[number], lineStarts[number + 1]];
    const last = spans.at(-1);
    // A last line that has no line feed yet lies past the bookmark, and is read again.
    if (end === undefined) continue;
    if (last?.[1] === start) last[1] = end;
    else spans.push([start, end]);
  }
  const end = lineStarts.at(-1) ?? 0;
  const lines = from.lines + lineStarts.length - 1;
  return {
    session: log.session(),
    hasNews,
    bookmark: { end, lines, spans, fingerprint: await fingerprintOf(file, end) },
    damage: damageIn(path, damaged),
  };
}

async function* bytesOf(file: FileHandle, spans: Bookmark['spans']): AsyncGenerator<Buffer> {
  for (const [start, end] of spans) {
    for (let position = start; position < end; position += CHUNK_BYTES) {
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - position));
      const { bytesRead } = await file.read({ buffer, position });
      if (bytesRead < buffer.length) throw coded('transcriptRewritten');
      yield buffer;
    }
  }
}

async function* notingLineStarts(chunks: AsyncIterable<Buffer>, starts: number[]): AsyncGenerator<Buffer> {
  let position = starts[0] ?? 0;
  for await (const chunk of chunks) {
    for (let at = chunk.indexOf(LINE_FEED); at >= 0; at = chunk.indexOf(LINE_FEED, at + 1))
      starts.push(position + at + 1);
    position += chunk.length;
    yield chunk;
  }
}

/** The tools write UTF-8, and the bookmark's offsets rely on it. */
async function* decoded(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
}

async function fingerprintOf(file: FileHandle, end: number): Promise<string> {
  const sample = async (position: number): Promise<string> => {
    const { buffer } = await file.read({ buffer: Buffer.alloc(Math.min(end, SAMPLE_BYTES)), position });
    return buffer.toString('latin1');
  };
  const { ino } = await file.stat();
  return hashOf(String(ino), await sample(0), await sample(Math.max(0, end - SAMPLE_BYTES)));
}
