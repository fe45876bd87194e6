// Spreadsheets and slides are zips of XML parts, which name each other through files of relationships.

import { posix } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { DomUtils, parseDocument } from 'htmlparser2';
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import { coded } from '#shared/base/errors';
import { dateOfSerial } from '../../formats/reading/times';

/** Thousands of pages. It is parsed whole, at many times this size in memory. */
const LARGEST_MARKUP_BYTES = 30_000_000;

type Element = ReturnType<typeof DomUtils.findAll>[number];
type Parent = Pick<Element, 'children'>;

export async function openOfficeFile(buffer: Buffer): Promise<{ zip: ZipFile; entries: Map<string, Entry> }> {
  const zip = await fromBufferPromise(buffer);
  const entries = new Map<string, Entry>();
  let markup = 0;
  for await (const entry of zip.eachEntry()) {
    entries.set(entry.fileName, entry);
    if (/\.(xml|rels)$/i.test(entry.fileName)) markup += entry.uncompressedSize;
    if (markup > LARGEST_MARKUP_BYTES) throw coded('documentTooLarge');
  }
  return { zip, entries };
}

/** Programs differ in the prefixes that they give to names. */
const nameOf = ({ name }: Element): string => name.slice(name.indexOf(':') + 1);
const all = (parent: Parent | undefined, ...names: string[]): Element[] =>
  DomUtils.findAll((each) => names.includes(nameOf(each)), parent?.children ?? []);
const linkOf = ({ attribs }: Element): string | undefined =>
  Object.entries(attribs).find(([name]) => name.endsWith(':id'))?.[1];

interface Part extends Parent {
  /** The part that has this id, or this kind. */
  related(key?: string): Promise<Part | undefined>;
}

async function mainPart(bytes: Uint8Array, rootName: string): Promise<Part> {
  const { zip, entries } = await openOfficeFile(Buffer.from(bytes));
  async function xmlAt(path: string): Promise<Parent> {
    const entry = entries.get(path);
    return parseDocument(entry ? await readAll(await zip.openReadStreamPromise(entry)) : '', {
      xmlMode: true,
    });
  }
  async function partAt(path: string): Promise<Part> {
    const { dir, base } = posix.parse(path);
    const links = all(await xmlAt(posix.join(dir, `_rels/${base}.rels`)), 'Relationship');
    return {
      children: (await xmlAt(path)).children,
      async related(key) {
        const link = links.find(({ attribs }) => attribs.Id === key || attribs.Type?.endsWith(`/${key}`));
        return link && partAt(posix.resolve('/', dir, link.attribs.Target ?? '').slice(1));
      },
    };
  }
  const main = await (await partAt('')).related('officeDocument');
  if (!main || all(main, rootName).length === 0) throw new Error(`It has no ${rootName}.`);
  return main;
}

/** Without the readings that Japanese adds above words. */
const wordsOf = (parent: Element): string =>
  all(parent, 't', 'br')
    .filter((each) => !/rPh$/.test((each.parent as Element).name))
    .map((each) => (nameOf(each) === 'br' ? '\n' : DomUtils.textContent(each)))
    .join('');

const tableRow = (cells: (string | undefined)[]): string =>
  `| ${Array.from(cells, (cell = '') => cell.replace(/\s*\n\s*/g, ' ').replaceAll('|', '\\|')).join(' | ')} |`;

/** Each sheet as a table of values. A hidden one is left out, since the user may not know of it. */
export async function sheetsText(
  bytes: Uint8Array,
  checkLength: (characters: number) => void,
): Promise<string> {
  const book = await mainPart(bytes, 'workbook');
  const strings = all(await book.related('sharedStrings'), 'si').map(wordsOf);
  const styles = await book.related('styles');
  const codes = new Map(all(styles, 'numFmt').map(({ attribs }) => [attribs.numFmtId, attribs.formatCode]));
  const kinds = all(all(styles, 'cellXfs')[0], 'xf').map(({ attribs: { numFmtId } }) =>
    numberKind(Number(numFmtId), codes.get(numFmtId)),
  );
  const isFrom1904 = /^(1|true)$/.test(all(book, 'workbookPr')[0]?.attribs.date1904 ?? '');

  function cellText(cell: Element): string {
    const [value, formula] = ['v', 'f'].map((name) => DomUtils.textContent(all(cell, name)));
    const { t: type = 'n', s: style = '0' } = cell.attribs;
    if (type === 'inlineStr') return wordsOf(cell);
    // A program that only writes the file does not work its formulas out.
    if (!value) return formula && type === 'n' ? `=${formula}` : '';
    if (type === 's') return strings[Number(value)] ?? '';
    if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
    return type === 'n' ? numberText(Number(value), kinds[Number(style)], isFrom1904) : value;
  }

  let text = '';
  for (const sheet of all(book, 'sheet').filter(({ attribs }) => !/hidden/i.test(attribs.state ?? ''))) {
    let heading = `## ${sheet.attribs.name}\n\n`;
    for (const row of all(await book.related(linkOf(sheet)), 'row')) {
      const cells: string[] = [];
      let column = -1;
      for (const cell of all(row, 'c')) {
        column = columnOf(cell.attribs.r) ?? column + 1;
        const shown = cellText(cell);
        if (shown) cells[column] = shown;
      }
      if (cells.length === 0) continue;
      text += `${heading && `\n${heading}`}${tableRow(cells)}\n`;
      heading = '';
      checkLength(text.length);
    }
  }
  return text.trim();
}

/** Of a place such as "AB12", from 0. */
function columnOf(place = ''): number | undefined {
  const letters = /^[A-Z]{1,3}/.exec(place)?.[0];
  return letters
    ? [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1
    : undefined;
}

type NumberKind = 'date' | 'time' | 'percent' | undefined;

/** Formats below 164 are built in, and known only by number. */
function numberKind(id: number, code = ''): NumberKind {
  const signs = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]/gi, '');
  if (/[dy]/i.test(signs) || /^(1[4-7]|22|2[7-9]|3[016]|5[0-8])$/.test(String(id))) return 'date';
  if (/[hs]/i.test(signs) || /^(1[89]|2[01]|3[2-5]|4[5-7])$/.test(String(id))) return 'time';
  return signs.includes('%') || id === 9 || id === 10 ? 'percent' : undefined;
}

const DAY_SECONDS = 86_400;

/** A date is a count of days. Other numbers keep the 15 digits that a spreadsheet has. */
function numberText(number: number, kind: NumberKind, isFrom1904: boolean): string {
  const seconds = Math.round(number * DAY_SECONDS);
  const [day, clock = ''] = dateOfSerial(number, isFrom1904).toJSON()?.split(/[T.]/) ?? [];
  if (kind === 'date' && day) return seconds % DAY_SECONDS ? `${day} ${clock}` : day;
  if (kind === 'time' && day && seconds >= 0) return `${Math.floor(seconds / 3600)}${clock.slice(2)}`;
  const isPercent = kind === 'percent';
  return `${Number((isPercent ? number * 100 : number).toPrecision(15))}${isPercent ? '%' : ''}`;
}

/** Each slide's words and tables, in the order of the show, with the speaker's notes. */
export async function slidesText(bytes: Uint8Array): Promise<string> {
  const show = await mainPart(bytes, 'presentation');
  const slides: string[] = [];
  for (const [at, listed] of all(all(show, 'sldIdLst')[0], 'sldId').entries()) {
    const slide = await show.related(linkOf(listed));
    const notes = all(await slide?.related('notesSlide'), 'sp')
      .filter((shape) => all(shape, 'ph')[0]?.attribs.type === 'body')
      .map(linesOf)
      .join('\n');
    const pieces = all(slide, 'sp', 'tr').map((each) =>
      nameOf(each) === 'tr' ? tableRow(all(each, 'tc').map(linesOf)) : linesOf(each),
    );
    const text = [...pieces, notes && `Notes: ${notes}`].filter(Boolean).join('\n');
    if (text) slides.push(`## Slide ${at + 1}\n\n${text}`);
  }
  return slides.join('\n\n');
}

const linesOf = (shape: Element): string => all(shape, 'p').map(wordsOf).filter(Boolean).join('\n');
