import { memoize } from 'es-toolkit';
import { coded } from '../base/errors';
import { choose, mergeChoices, SUMMARY_CHOICES } from '../chat/choices';
import type { Chat, Message, Summary } from '../chat/schema';
import { activePath } from '../chat/tree';
import type { Span } from './exchanges';
import { type Section, section } from './sections';

/** A summary whose messages are all on the active branch, as they were when it was written. */
export interface OutlineSummary {
  id: string;
  text: string;
  tokens: number;
  covers: Span[];
}

export function summarySection(text: string): Section {
  return section('summary', 'Summary', `# Summary of the earlier part of this conversation\n\n${text}`);
}

/** What a summary records of the messages that it stands for. */
export function coverOf(path: Message[], spans: Span[]): Pick<Summary, 'covers' | 'digest'> {
  return {
    covers: spans.map(({ start, end }) => ({ from: path[start]?.id ?? '', to: path[end - 1]?.id ?? '' })),
    digest: digestOf(path, spans, fingerprintOf),
  };
}

/** The oldest first. */
export function intactSummaries(summaries: Summary[], path: Message[]): OutlineSummary[] {
  const positions = new Map(path.map(({ id }, position) => [id, position]));
  const fingerprint = memoize(fingerprintOf);
  return summaries.flatMap(({ id, text, covers: runs, digest, undone }) => {
    if (undone || runs.length === 0) return [];
    if (!runs.every(({ from, to }) => positions.has(from) && positions.has(to))) return [];
    const covers = runs.map(({ from, to }) => ({
      start: positions.get(from) ?? 0,
      end: (positions.get(to) ?? 0) + 1,
    }));
    if (digestOf(path, covers, fingerprint) !== digest) return [];
    return [{ id, text, tokens: summarySection(text).tokens, covers }];
  });
}

export function withSummary(chat: Chat, summary: Summary): Chat {
  if (intactSummaries([summary], activePath(chat)).length === 0) throw coded('summaryOutdated');
  return { ...chat, summaries: [...(chat.summaries ?? []), summary] };
}

export function withSummaryChanged(chat: Chat, id: string, change: Partial<Summary>, now: string): Chat {
  if (!chat.summaries?.some((each) => each.id === id)) throw coded('summaryGone');
  return {
    ...chat,
    summaries: chat.summaries.map((each) =>
      each.id === id ? choose(SUMMARY_CHOICES, each, change, now) : each,
    ),
  };
}

/** The union of two copies' summaries. */
export function mergeSummaries(ours: Summary[], theirs: Summary[], bases: Summary[] = []): Summary[] {
  const united = new Map(ours.map((summary) => [summary.id, summary]));
  for (const summary of theirs) {
    const twin = united.get(summary.id);
    const base = bases.find(({ id }) => id === summary.id);
    united.set(summary.id, twin ? mergeChoices(SUMMARY_CHOICES, twin, [twin, summary], { base }) : summary);
  }
  return [...united.values()].sort(
    (a, b) => Date.parse(a.time) - Date.parse(b.time) || a.id.localeCompare(b.id),
  );
}

/** Ids are left out, because a merge may rename a message without changing it. */
function digestOf(path: Message[], spans: Span[], fingerprint: (message: Message) => string): string {
  return checksum(spans.flatMap(({ start, end }) => path.slice(start, end).map((each) => fingerprint(each))));
}

function fingerprintOf({ role, content, tool_calls = [], attachments = [] }: Message): string {
  return checksum([
    role,
    content,
    ...tool_calls.flatMap((call) => [call.name, call.arguments]),
    ...attachments.flatMap((file) => [file.name, file.text ?? '']),
  ]);
}

/** FNV-1a. It notices edits, and need not withstand forgery: whoever can edit the file can edit the summary. */
function checksum(texts: string[]): string {
  const text = texts.join('\0');
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}
