// A model's entry is a list item that ends with a comment: `- Likes basil. <!-- noted by openai in chat 1a2b… -->`.

const MARK_START = /<!--\s*noted\s+by\b/i;
const MARK = /<!--\s*noted\s+by\s+(\S+)\s+in\s+chat\s+([0-9a-f]{16})\s*-->/i;
const ITEM = /^\s*(?:[-*+]|\d+[.)])\s+/;
const HEADING = /^#{1,6}\s/;

/** A list item, a paragraph, a heading or a blank line. A note's parts, joined, are the note. */
export interface NotePart {
  source: string;
  /** Set when a model wrote it. If its comment was damaged, the provider and chat are empty. */
  entry?: { provider: string; chat: string; text: string };
}

export function entryLine(text: string, provider: string, chat: string): string {
  return `- ${text} <!-- noted by ${encodeURIComponent(provider)} in chat ${chat} -->`;
}

/** Whole items are taken, not lines, because an editor may wrap an entry. */
export function partsOf(note: string): NotePart[] {
  const sources: string[] = [];
  let previous = '';
  for (const line of note.split(/(?<=\n)/)) {
    const isEnded = !previous.trim() || HEADING.test(previous) || previous.trimEnd().endsWith('-->');
    if (isEnded || !line.trim() || ITEM.test(line) || HEADING.test(line)) sources.push(line);
    else sources[sources.length - 1] += line;
    previous = line;
  }
  return sources.map((source) => {
    const start = source.search(MARK_START);
    if (start < 0) return { source };
    const [mark, provider = '', chat = ''] = MARK.exec(source) ?? [];
    const text = itemText(mark ? source.replace(mark, '') : source.slice(0, start));
    return { source, entry: { provider, chat: chat.toLowerCase(), text } };
  });
}

/** A list item's words, on one line. */
export function itemText(source: string): string {
  return source.replace(ITEM, '').replace(/\s+/g, ' ').trim();
}

/** For showing and searching: without the comments that say where entries and signals came from. */
export function withoutMarks(note: string): string {
  return note.replace(/ ?<!--\s*(?:noted\s+by|from\s+chat)\b[^<>]*-->/gi, '');
}

export function isNotedBy({ entry }: NotePart, provider: string): boolean {
  return entry?.provider === encodeURIComponent(provider);
}

/** A note without the entries that models wrote: all of it that may go to any provider or agent. */
export function userWritten(note: string): string {
  return partsOf(note)
    .flatMap(({ source, entry }) => (entry ? [] : source))
    .join('');
}
