import { inert, plural } from '#shared/base/text';
import { shareOut } from '#shared/memory';
import type { Library } from '../../store/library/library';
import { redact } from '../../system/redaction/redact';
import { label, shortened } from '../past-chats/bounded';
import { type BriefScope, briefSections } from './brief-sources';

/** In characters. */
export const COMPACT_BUDGET = 6000;
export const FULL_BUDGET = 24_000;

const LONGEST_ITEM = 400;
const TITLE = '# Working context from Backscroll';
const CUT = '\n[cut to fit]';

export interface Brief {
  text: string;
  /** About the library's state. They change neither the text nor its budget. */
  notices: string[];
}

/** What another agent should know at its start. The same files on the same day give the same text. */
export async function makeBrief(
  library: Library,
  scope: BriefScope,
  budget = COMPACT_BUDGET,
  now = new Date(),
): Promise<Brief> {
  const sections: { heading: string; body: string }[] = [];
  for (const { heading, text, isList } of briefSections(library, scope, now)) {
    const whole = inert(await redact(text)).trim();
    const body = isList ? whole.replace(/.+/g, (line) => shortened(line, LONGEST_ITEM)) : whole;
    if (body) sections.push({ heading: `\n\n## ${inert(await label(heading))}\n\n`, body });
  }
  const room = budget - `${TITLE}\n`.length;
  shareOut(
    sections,
    room,
    ({ body }) => body.length,
    (section, share) => {
      section.body = fitted(section.body, share - section.heading.length);
      return section.heading.length + section.body.length;
    },
  );
  const text = sections.map(({ heading, body }) => heading + body).join('');
  return { text: TITLE + (text || '\n\nNothing has been saved yet.'), notices: noticesOf(library) };
}

/** Whole lines, unless that would waste most of the room. */
function fitted(text: string, length: number): string {
  if (text.length <= length) return text;
  const room = length - CUT.length;
  const lineEnd = text.lastIndexOf('\n', room);
  return (lineEnd > room / 2 ? text.slice(0, lineEnd).trimEnd() : shortened(text, room)) + CUT;
}

/** Without names, since an unreadable file may be a private chat. */
function noticesOf({ index }: Library): string[] {
  const { length } = index.unreadableFiles();
  if (length === 0) return [];
  return [`Notice: ${plural(length, 'file')} in the library cannot be read. "backscroll list" says which.`];
}
