import { memoize, sumBy } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import { excludedIn } from '#shared/chat/withheld';
import { estimateTokens } from '#shared/context/tokens';
import {
  dailyLogPath,
  LASTING_NOTE,
  type LoadedMemory,
  type LoadedNote,
  type MemoryChat,
  NO_MEMORY,
  shareOut,
} from '#shared/memory';
import { isNotedBy, type NotePart, partsOf } from '#shared/note-parts';
import { holdsExcluded } from '../../store/index/links';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { dayOf, projectNotePath, readNote } from '../../store/notes/note-files';
import { projectRecords } from '../../store/notes/project-records';
import { isPrivateChat } from '../../store/privacy/privacy';

const INTRODUCTION = '# Memory\n\nNotes kept from outside this conversation. Use them where they help.';

interface NoteSection {
  path: string;
  heading: string;
  /** In a log the latest lines matter most. */
  keeps: 'start' | 'end';
}

/**
 * What a chat's system prompt gains, in at most `budget` tokens. It holds no clock time, and none of the
 * chat's own entries: so it stays the same from turn to turn, and cannot bring back an excluded exchange.
 */
export function loadMemory(
  library: Library,
  chat: MemoryChat,
  provider: string,
  budget: number,
  now = new Date(),
): LoadedMemory {
  if (chat.settings?.memory === false) return NO_MEMORY;
  const isShared = memoize(
    (id: string) => id !== chat.id && library.index.has(id) && !isPrivateChat(library, id),
  );
  const notedInExcluded = memoize((id: string): string[] => {
    const source = holdsExcluded(library.index, id) && loadChat(library, id)?.chat;
    if (!source) return [];
    const excluded = excludedIn(source);
    return source.messages.flatMap(
      (each) => (excluded.has(each.id) && each.noted?.map(({ text }) => text)) || [],
    );
  });
  const textOf = (part: NotePart): string => {
    if (!part.entry) return part.source;
    const { chat: id, text } = part.entry;
    return isNotedBy(part, provider) && isShared(id) && !notedInExcluded(id).includes(text)
      ? `- ${text}\n`
      : '';
  };
  const sections = sectionsFor(library, chat, now).map((section) => {
    const note: LoadedNote = { path: section.path, tokens: 0, leftOut: 0 };
    let whole = '';
    try {
      whole = partsOf(readNote(library, section.path)).map(textOf).join('').trim();
    } catch (error) {
      note.problem = errorMessage(error);
    }
    return { ...section, note, whole, size: estimateTokens(whole), text: '' };
  });

  const written = sections.filter(({ whole }) => whole);
  shareOut(
    written,
    budget - estimateTokens(INTRODUCTION),
    ({ size }) => size,
    (section, room) => {
      const heading = `\n\n## ${section.heading}\n\n`;
      const share = room - estimateTokens(heading);
      const kept = section.size <= share ? section.whole : cut(section.whole, share, section.keeps);
      section.text = kept && heading + kept;
      section.note.tokens = estimateTokens(kept);
      section.note.leftOut = kept === section.whole ? 0 : Math.max(1, section.size - section.note.tokens);
      return estimateTokens(section.text);
    },
  );

  const text = sumBy(sections, ({ note }) => note.tokens)
    ? INTRODUCTION + sections.map((section) => section.text).join('')
    : '';
  const notes = sections.filter(({ whole, note }) => whole || note.problem).map(({ note }) => note);
  return { text, tokens: estimateTokens(text), notes };
}

/** What changes least comes first, as providers cache a request's beginning. */
function sectionsFor(library: Library, { project }: MemoryChat, now: Date): NoteSection[] {
  const sections: NoteSection[] = [{ path: LASTING_NOTE, heading: 'Lasting memory', keeps: 'start' }];
  if (project) {
    const name = projectRecords(library).currentName(project);
    const heading = `Standing instructions and notes for the project ${name}`;
    sections.push({ path: projectNotePath(library, name), heading, keeps: 'start' });
  }
  for (const day of [dayOf(now, 1), dayOf(now)])
    sections.push({ path: dailyLogPath(day), heading: `Daily log, ${day}`, keeps: 'end' });
  return sections;
}

/** Whole lines or sentences, from one end. */
function cut(text: string, tokens: number, keeps: NoteSection['keeps']): string {
  const pieces = text.split(/(?<=\n|[.!?] |[。！？])/);
  if (keeps === 'end') pieces.reverse();
  let room = tokens;
  const count = pieces.findIndex((piece) => {
    room -= estimateTokens(piece);
    return room < 0;
  });
  const kept = pieces.slice(0, count < 0 ? undefined : count);
  return (keeps === 'end' ? kept.reverse() : kept).join('').trim();
}
