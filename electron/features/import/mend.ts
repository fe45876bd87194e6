// A better reader gives other text for the same source. To the merge that would be a second version to keep,
// so a chat that an earlier reader stored is first brought into line with the new reading.

import { isEqual, omit, pick, uniq } from 'es-toolkit';
import { CODING_AGENTS } from '#shared/chat/agents';
import type { Chat, Message } from '#shared/chat/schema';
import { titleFrom } from '#shared/chat/title';
import { activePath, parentsFirst, pathTo } from '#shared/chat/tree';
import type { Reading } from '../../formats/reading/reader';
import { projectAt } from '../../formats/reading/to-chat';
import { mergeChat } from '../../store/chats/merge';
import { isAsImported, lineageOf } from '../../store/chats/merge-messages';
import { removeMessages, reviseMessage } from '../../store/chats/revise';
import { hashOf } from '../../system/hash';
import { REDACTED } from '../../system/redaction/redact';

/** Raise it whenever a reader, or redaction, comes to give other text for the same source. */
export const READER_VERSION = 2;

/** These never reword a message, so a difference can only be in how it was read. */
const NEVER_EDITED = ['chatgpt', 'claude', ...CODING_AGENTS];
const LABELS = ['title', 'project', 'tags', 'pinned', 'archived'] as const;
const MARKS = ['excluded', 'pinned', 'marked_at', 'set_at'] as const;

/** What becomes of a chat, stored or not, when its source is read. Returns `stored` itself if nothing does. */
export function withReading(stored: Chat | undefined, reading: Reading): Chat {
  const { omitted, isPartial } = reading;
  const chat = stored && reading.isTail ? goingOnFrom(stored, reading.chat) : reading.chat;
  // A chat file or a backup is a copy, and no reader had a hand in it.
  if (!omitted)
    return stored
      ? mergeChat(stored, isStale(chat) && !isStale(stored) ? inLineWith(stored, chat) : chat)
      : chat;
  if (!stored) {
    // So that no older copy of the chat brings them in.
    const fresh = removeMessages(
      chat,
      omitted.flatMap(({ id }) => id ?? []),
    );
    return isPartial ? fresh : { ...fresh, reader_version: READER_VERSION, last_read: recordOf(chat) };
  }
  if (!isStale(stored) && !isPartial) {
    const merged = mergeChat(
      removeMessages(stored, removedByHand(stored, chat)),
      withNewLabels(stored, chat),
    );
    return isEqual(merged, stored) ? stored : { ...merged, last_read: recordOf(chat) };
  }

  const { mended, offered, isInLine } = mend(stored, reading);
  const merged = mergeChat(mended, offered);
  if (isEqual(merged, stored)) return stored;
  return isInLine && !isPartial
    ? { ...merged, reader_version: READER_VERSION, last_read: recordOf(chat) }
    : merged;
}

/** Puts what is left of a session after the turns that its tool has erased. */
function goingOnFrom(stored: Chat, tail: Chat): Chat {
  const [first, ...rest] = tail.messages;
  if (!first) return tail;
  const known = stored.messages.find(({ id }) => id === first.id);
  const parent = known
    ? known.parent
    : (stored.messages.findLast(({ source_hash }) => source_hash)?.id ?? null);
  const title = tail.title === titleFrom(first.content) ? stored.title : tail.title;
  return { ...tail, title, messages: [{ ...first, parent }, ...rest] };
}

const hashOfIds = (messages: Message[]): string => hashOf(messages.map(({ id }) => id).join());
const labelsOf = (chat: Chat): Record<string, string> =>
  Object.fromEntries(LABELS.flatMap((key) => (chat[key] ? [[key, hashOf(String(chat[key]))]] : [])));

const recordOf = (source: Chat): Chat['last_read'] => ({
  count: source.messages.length,
  hash: hashOfIds(source.messages),
  labels: labelsOf(source),
});

/** A label that the source only repeats is no news, and must not undo a change by hand, which has no time. */
function withNewLabels(stored: Chat, source: Chat): Chat {
  const labels = labelsOf(source);
  const repeated = LABELS.filter((key) => labels[key] === stored.last_read?.labels?.[key]);
  return { ...omit(source, repeated), ...pick(stored, repeated) } as Chat;
}

/** The messages that an earlier reading gave, and that are no longer in the file. */
function removedByHand({ last_read, messages, damaged }: Chat, source: Chat): string[] {
  const given = source.messages.slice(0, last_read?.count ?? 0);
  if (damaged || hashOfIds(given) !== last_read?.hash) return [];
  const present = new Set(messages.map(lineageOf));
  return given.map(({ id }) => id).filter((id) => !present.has(id));
}

export const isStale = ({ reader_version = 1 }: Chat): boolean => reader_version < READER_VERSION;

/** A copy from before the reader improved, such as an old backup's, as a chat that was read since has it. */
function inLineWith(current: Chat, copy: Chat): Chat {
  const chat = { ...current, messages: current.messages.filter(({ source_hash }) => source_hash) };
  const reading = { chat, isIdentified: true, isDated: true };
  const ids = new Map([...twinsOf(copy, reading)].map(([id, twin]) => [twin.id, id]));
  const idOf = <Id extends string | null>(id: Id): Id | string => ids.get(id ?? '') ?? id;
  const { mended } = mend(copy, reading);
  return {
    ...mended,
    messages: mended.messages.map((each) => ({ ...each, id: idOf(each.id), parent: idOf(each.parent) })),
    leaf: idOf(mended.leaf),
    ...(mended.focus && { focus: { ...mended.focus, after: idOf(mended.focus.after) } }),
  };
}

/** Whether a reading has all that was imported into a stored chat, however differently it puts it. */
export function accountsFor(reading: Reading, stored: Chat): boolean {
  const { unmatched, wrong } = leftOver(stored, reading, twinsOf(stored, reading));
  return unmatched.length === wrong.length && stored.messages.some(({ source_hash }) => source_hash);
}

/**
 * Stored messages keep their ids, since marks, the focus and other computers' copies go by them. So the
 * reading is `offered` under those ids, and until the two are in line, it has to be each time.
 */
function mend(stored: Chat, reading: Reading): { mended: Chat; offered: Chat; isInLine: boolean } {
  const { chat, omitted = [] } = reading;
  const twins = twinsOf(stored, reading);
  const idOf = (id: string | null): string | null => (id && twins.get(id)?.id) ?? id;
  const parents = new Set(chat.messages.map(({ parent }) => parent));
  const omittedWords = wordsIn(omitted.map(({ content }) => content).join(' '));
  const messages = new Map(stored.messages.map((message) => [message.id, message]));

  const offered = chat.messages.map((fresh) => {
    const twin = twins.get(fresh.id);
    const placed = { ...fresh, id: twin?.id ?? fresh.id, parent: idOf(fresh.parent) };
    if (!twin || twin.source_hash === fresh.source_hash) return placed;
    if (!isAsImported(twin)) return hasGrown(twin, fresh) ? placed : { ...twin, parent: placed.parent };
    const hasShrunk =
      fresh.role === 'assistant' && isLog(chat)
        ? lostParagraphs(twin.content, fresh.content, omittedWords)
        : !parents.has(fresh.id) && twin.content.startsWith(fresh.content);
    if (hasShrunk) return { ...twin, parent: placed.parent };
    messages.set(twin.id, reviseMessage(twin, { ...twin, ...pick(fresh, ['content', 'source_hash']) }));
    return placed;
  });

  const matched = new Set([...twins.values()].map(({ id }) => id));
  const { unmatched, wrong } = leftOver(stored, reading, twins);
  for (const copy of wrong.filter(({ excluded, pinned }) => excluded || pinned)) {
    const original = originalOf(copy, stored, matched);
    const current = original && messages.get(original.id);
    if (current && !current.marked_at) messages.set(current.id, { ...current, ...pick(copy, MARKS) });
  }
  const kept = removeMessages(
    { ...stored, messages: [...messages.values()] },
    wrong.map(({ id }) => id),
  );
  const cleaned = reading.isIdentified || stored.agent === chat.agent ? kept : inOrderOf(offered, kept);
  const lastImported = activePath(cleaned).findLast(({ source_hash }) => source_hash);
  const isBehind = lastImported && !matched.has(lastImported.id);
  return {
    mended: {
      ...cleaned,
      ...(!isBehind && !reading.isPartial && betterTitle(stored, chat)),
      ...betterProject(stored, chat),
      ...betterDate(stored, reading),
      ...(chat.source_id && !reading.copyId && { source_id: chat.source_id }),
      messages: withGapsFilled(cleaned, offered),
    },
    offered: { ...chat, messages: offered, leaf: idOf(chat.leaf) },
    isInLine: unmatched.length === wrong.length && [...twins].every(([id, twin]) => id === lineageOf(twin)),
  };
}

/** The imported messages that a reading lacks, and those of them that were never messages of their own. */
function leftOver(
  stored: Chat,
  { chat, omitted = [], isIdentified }: Reading,
  twins: Map<string, Message>,
): Record<'unmatched' | 'wrong', Message[]> {
  const matched = new Set(twins.values());
  const unmatched = stored.messages.filter((message) => message.source_hash && !matched.has(message));
  const unsaid = new Set(omitted.map(({ id, content }) => id ?? hashOf(content)));
  // Plain text has no ids to tell by, and may have been cut into turns at the wrong places.
  const reread = isIdentified
    ? []
    : chat.messages.filter(({ id, source_hash }) => twins.get(id)?.source_hash !== source_hash);
  const isUnsaid = (message: Message): boolean =>
    unsaid.has(lineageOf(message)) ||
    unsaid.has(hashOf(message.content)) ||
    reread.some(({ content }) => content.includes(message.content));
  return { unmatched, wrong: unmatched.filter((message) => isAsImported(message) && isUnsaid(message)) };
}

/** The stored message that each of the reading's is, by its id. Ids that are made from text move with it. */
function twinsOf(stored: Chat, { chat, omitted = [], isIdentified }: Reading): Map<string, Message> {
  const twins = new Map<string, Message>();
  const imported = stored.messages.filter(({ source_hash }) => source_hash);
  const lineages = Map.groupBy(imported, lineageOf);
  const named = new Set([...chat.messages, ...omitted].map(({ id }) => id));
  const free = new Set(imported.filter((message) => !named.has(lineageOf(message))));
  const byPlace = Map.groupBy(free, ({ parent }) => parent);
  const byTime = Map.groupBy(free, ({ time }) => time);
  const places = new Map<string | null, string | null>();

  for (const fresh of chat.messages) {
    // Under a message that was missed, the place is that of the one above.
    const place = places.get(fresh.parent) ?? null;
    const versions = lineages.get(fresh.id);
    const nearby = [
      ...(byPlace.get(place) ?? []),
      ...((fresh.time && byTime.get(fresh.time)) || byPlace.get(null) || []),
      ...(isIdentified ? [] : free),
    ];
    const candidates = versions ?? nearby.filter((each) => free.has(each) && each.role === fresh.role);
    const isCertain = versions !== undefined && NEVER_EDITED.includes(chat.agent);
    const twin =
      candidates.find(
        (each) => each.source_hash === fresh.source_hash && (versions || isSameTime(each, fresh)),
      ) ?? candidates.find((each) => isCertain || isReadOtherwise(each, fresh, chat));
    places.set(fresh.id, twin?.id ?? place);
    if (!twin) continue;
    twins.set(fresh.id, twin);
    free.delete(twin);
  }
  return twins;
}

/** A reader adds words or leaves some out, while a person who edits a message also changes them. */
function isReadOtherwise(old: Message, fresh: Message, chat: Chat): boolean {
  if (!isAsImported(old)) return old.time === fresh.time && old.time !== undefined;
  if (isLog(chat) && old.role === 'assistant') {
    const paragraphs = new Set(paragraphsOf(fresh.content));
    if (paragraphsOf(old.content).some((paragraph) => paragraphs.has(paragraph))) return true;
  }
  const [before, after] = [wordsIn(old.content), wordsIn(fresh.content)];
  const isRedacted = fresh.content.includes(REDACTED) && matchesRedacted(old.content, fresh.content);
  // Under the same id, fewer words may be an edit at the source, whose earlier version must be kept.
  const isCut = lineageOf(old) !== fresh.id && isWithin(after, before);
  return isSameTime(old, fresh) && (isRedacted || isCut || isWithin(before, after));
}

/** Whether the pieces around what is redacted stand in the text, in their order. */
function matchesRedacted(text: string, redacted: string): boolean {
  let from = 0;
  return redacted.split(REDACTED).every((piece) => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}

/** A reader that did not know the source may have had its turns out of order. What followed them still does. */
function inOrderOf(offered: Message[], chat: Chat): Chat {
  const before = chat.messages.flatMap(({ id, source_hash }) => (source_hash ? id : []));
  const ids = new Set(before);
  const after = offered.flatMap(({ id }) => (ids.has(id) ? id : []));
  if (after.length !== before.length || isEqual(after, before)) return chat;
  const parents = new Map(after.map((id, at) => [id, after[at - 1] ?? null]));
  const placeOf = (id: string | null): string | null => (id === before.at(-1) ? (after.at(-1) ?? id) : id);
  const messages = chat.messages.map((each) => ({
    ...each,
    parent: parents.has(each.id) ? (parents.get(each.id) ?? null) : placeOf(each.parent),
  }));
  return { ...chat, messages: parentsFirst(messages), leaf: placeOf(chat.leaf) };
}

/** The messages that the earlier reader missed go in between those that it stored. */
function withGapsFilled(chat: Chat, offered: Message[]): Message[] {
  const messages = new Map(chat.messages.map((message) => [message.id, message]));
  const removed = new Set(chat.removed);
  for (const { id, parent } of offered) {
    const stored = messages.get(id);
    if (!stored || stored.parent === parent || removed.has(parent ?? '')) continue;
    const above = pathTo(offered, parent).filter((each) => !removed.has(each.id));
    // Otherwise its parent is one that the source has lost.
    if (stored.parent !== null && !above.some((each) => each.id === stored.parent)) continue;
    above.forEach((each, at) => {
      if (!messages.has(each.id)) messages.set(each.id, { ...each, parent: above[at - 1]?.id ?? null });
    });
    messages.set(id, { ...stored, parent });
  }
  return parentsFirst([...messages.values()]);
}

/** The message that a copy repeats. A copied prompt may have been expanded, so its reply tells too. */
function originalOf(copy: Message, { messages }: Chat, kept: Set<string>): Message | undefined {
  const repeated = (of?: Message): Message | undefined =>
    messages.findLast(({ id, content }) => kept.has(id) && content === of?.content);
  const answered = repeated(messages.find(({ parent }) => parent === copy.id))?.parent;
  return repeated(copy) ?? messages.find(({ id }) => id === answered);
}

/** One that was changed by hand has no time of choice either, so only what a reader would make is replaced. */
function betterTitle(stored: Chat, { title }: Chat): Partial<Chat> {
  const isAutomatic =
    stored.messages.some(({ content }) => titleFrom(content) === stored.title) ||
    (title.includes(REDACTED) && matchesRedacted(stored.title, title));
  return isAutomatic && !stored.set_at?.title ? { title } : {};
}

function betterProject(stored: Chat, { project }: Chat): Partial<Chat> {
  return project && stored.project === projectAt(stored.cwd) && !stored.set_at?.project ? { project } : {};
}

/** A chat in which no time could be read was given the date of its file, which is later than its own. */
function betterDate(stored: Chat, { chat: { date }, isDated }: Reading): Partial<Chat> {
  const hadTimes = stored.messages.some(({ source_hash, time }) => source_hash && time);
  return isDated && !hadTimes && date < stored.date ? { date } : {};
}

/** A log's reply is put together from many lines, and the source may have lost some of those. */
function lostParagraphs(old: string, fresh: string, omittedWords: Set<string>): boolean {
  const now = new Set(paragraphsOf(fresh));
  const said = paragraphsOf(old).filter((each) => now.has(each) || !isWithin(wordsIn(each), omittedWords));
  return said.length > now.size;
}

/** Whether `fresh` begins with the text that `edited` had when it was imported. */
function hasGrown(edited: Message, { content }: Message): boolean {
  const ends = Array.from(content.matchAll(/\n\n/g), ({ index }) => index);
  return ends.some((end) => hashOf(content.slice(0, end)) === edited.source_hash);
}

const isWithin = (some: Set<string>, all: Set<string>): boolean => [...some].every((word) => all.has(word));
const isSameTime = (old: Message, fresh: Message): boolean => !old.time || old.time === fresh.time;
const isLog = ({ agent }: Chat): boolean => CODING_AGENTS.some((each) => each === agent);
const paragraphsOf = (text: string): string[] => uniq(text.split(/\n\s*\n/));
const wordsIn = (text: string): Set<string> =>
  new Set(text.replaceAll(REDACTED, ' ').match(/[\p{L}\p{N}]+/gu));
