// What the readers of one program's Markdown have in common.

import { COPIED } from '../../store/chats/origin';
import { opensWithJson } from '../json/lines';
import type { FileReader, Found, Misread, Source } from '../reading/reader';
import { wholeText } from '../reading/text-stream';
import { type Line, linesOf, textFrom } from './fences';

/** A text format, which the first release took for a note or a copied page. */
export function textReader(
  recognises: (head: string) => boolean,
  read: (text: string, source: Source) => Iterable<Found> | AsyncIterable<Found>,
): FileReader {
  return {
    recognises: ({ head }) => !opensWithJson(head) && recognises(head.replace(/\r\n?/g, '\n').trimStart()),
    async *read(source) {
      yield misreadText(source);
      yield* read((await wholeText(source)).trimStart(), source);
    },
  };
}

export function misreadText(source: Source): Misread {
  return {
    takenFor: COPIED,
    async *texts() {
      const text = await wholeText(source);
      yield text;
      // A turn was stored without its speaker's label.
      yield text.replace(/^[^:\n]{1,40}:\**/gm, '');
    },
  };
}

export interface Section {
  /** The line that opens it, and what the pattern captured there. */
  marks: (string | undefined)[];
  text: string;
}

interface Sections {
  above: string;
  sections: Section[];
}

/** Cuts a text at each line that matches, outside code. */
export const sectionsOf = (text: string, marker: RegExp): Sections => cut(linesOf(text), marker);

/** A marker under a rule counts wherever it is, so a fence that somebody typed badly ends with their turn. */
export function ruledSectionsOf(text: string, marker: RegExp): Sections {
  const turns: string[][] = [[]];
  let previous = '';
  for (const line of text.split(/\r\n?|\n/)) {
    if (previous === '---' && marker.test(line.trimEnd())) turns.push([]);
    turns.at(-1)?.push(line);
    previous = line.trim() || previous;
  }
  return cut(
    turns.flatMap((lines) => linesOf(lines.join('\n'))),
    marker,
  );
}

function cut(lines: Line[], marker: RegExp): Sections {
  const above: Line[] = [];
  const sections: { marks: string[]; lines: Line[] }[] = [];
  for (const line of lines) {
    const marks = !line.isCode && marker.exec(line.text.trimEnd());
    if (marks) sections.push({ marks, lines: [] });
    else (sections.at(-1)?.lines ?? above).push(line);
  }
  return {
    above: textFrom(above),
    sections: sections.map(({ marks, lines }) => ({ marks, text: textFrom(lines) })),
  };
}

export const headingIn = (text: string): string | undefined => /^# (.+)/m.exec(text)?.[1]?.trim();

export function frontMatterOf(text: string): { body: string; field(name: string): string | undefined } {
  const [whole = '', fields = ''] = /^--- *\n(\w+:.*\n(?:.+\n){0,50}?)--- *\n/.exec(text) ?? [];
  return {
    body: text.slice(whole.length),
    field: (name) =>
      new RegExp(`^${name}: *(["']?)(.*?)\\1 *$`, 'm').exec(fields)?.[2]?.replaceAll('\\"', '"').trim(),
  };
}
