// Cuts Markdown into blocks that mean the same apart as together. It only looks at how lines start, so it is
// cheap to repeat as a reply grows; parsing, which is not, happens once for each finished block.
import { CLOSERS, displayOpener } from '#shared/markdown/delimiters';
import type { Piece } from './pieces';

export type Block = Piece &
  ({ kind: 'prose' | 'plain' } | { kind: 'code'; language?: string; isClosed: boolean; isNested: boolean });

/** Past this, a list is cut between its items, and code is lifted out of its item. */
const LONG = 2000;
/** Past this, a block is cut at the next line, and a single line is not parsed at all. */
const TOO_LONG = 6000;

const ITEM = /^ {0,3}(?:[-*+]|\d{1,9}[.)])[ \t]/;
const FENCE = /^([ \t]*(?:[-*+] +|\d{1,9}[.)] +)?)(`{3,}(?!.*`)|~{3,})[ \t]*(\S*)/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+\r?$/;
const DEFINITION = /^ {0,3}(\[\^[^\]]+\]:|\[[^\]]+\]: *(?:https?|mailto):.*)/;

function lineAt(text: string, start: number): string {
  const end = text.indexOf('\n', start);
  return text.slice(start, end < 0 ? undefined : end);
}

const dedent = (text: string, indent: number): string =>
  indent > 0 ? text.replace(new RegExp(`^[ \\t]{1,${indent}}`, 'gm'), '') : text;

/** Where fenced code that starts at `from` ends, and where the text after its closing fence starts. */
function endOfCode(
  text: string,
  from: number,
  fence: string,
  indent: number,
  isNested: boolean,
): { end: number; next: number; isClosed: boolean } {
  const closer = `[ \\t]{0,${indent + 3}}${fence}+[ \\t\\r]*(?:\\n|$)`;
  const ending = new RegExp(`\\n(?:${closer}${isNested ? '|(?=\\S)' : ''})`, 'g');
  ending.lastIndex = from - 1;
  const match = ending.exec(text);
  return {
    end: match?.index ?? text.length,
    next: match ? ending.lastIndex : text.length,
    isClosed: !!match,
  };
}

/** `definitions` are the text's link and footnote labels, which any of its blocks may refer to. */
export function blocksOf(text: string): { blocks: Block[]; definitions: string } {
  const blocks: Block[] = [];
  let definitions = '';
  let open = { from: 0, head: '', indent: 0 };
  let previous = '';
  let tableHead = '';
  let isInList = false;
  let mathsCloser: string | undefined;

  function cut(at: number, next: Partial<typeof open> = {}): void {
    const prose = dedent(text.slice(open.from, at), open.indent);
    if (prose.trim()) blocks.push({ kind: 'prose', from: open.from, text: open.head + prose });
    open = { from: at, head: '', indent: 0, ...next };
    mathsCloser = undefined;
  }

  function startsBlock(line: string, size: number): boolean {
    if (!/^\S/.test(line)) return false;
    if (open.indent > 0) return true;
    // A list that numbers every item 1 would start counting again.
    if (isInList && ITEM.test(line)) return size > LONG && !/^1\D/.test(line);
    return !previous.trim();
  }

  /** Returns where the next line starts. */
  function passCode(at: number, from: number, [, lead = '', fence = '', language]: string[]): number {
    const isNested = isInList && lead.length > 0;
    const { end, next, isClosed } = endOfCode(text, from, fence, lead.length, isNested);
    if (isNested && end - from < LONG) return next;
    cut(at, { from: next, indent: isNested ? lead.length : 0 });
    const code = dedent(text.slice(from, end), lead.length).replace(/\r$/, '');
    blocks.push({ kind: 'code', from, text: code, language: language || undefined, isClosed, isNested });
    isInList = isNested;
    return next;
  }

  for (let at = 0; at < text.length; ) {
    const line = lineAt(text, at);
    let next = at + line.length + 1;
    if (at - open.from > TOO_LONG) cut(at, { head: line.trim() && tableHead });
    if (line.length > TOO_LONG) {
      cut(at, { from: next });
      blocks.push({ kind: 'plain', from: at, text: line });
    } else if (mathsCloser) {
      if (line.includes(mathsCloser)) mathsCloser = undefined;
    } else {
      const startsOne = startsBlock(line, at - open.from);
      if (startsOne) cut(at);
      isInList = ITEM.test(line) || (isInList && !startsOne);
      const fence = FENCE.exec(line);
      const opener = displayOpener(line.replace(ITEM, ''));
      const definition = DEFINITION.exec(line)?.[1];
      if (fence && (isInList || !/^( {4}|\t)/.test(line))) next = passCode(at, next, fence);
      else if (opener) mathsCloser = CLOSERS[opener];
      else if (definition && definitions.length < TOO_LONG) definitions += `\n\n${definition}`;
      if (fence || !line.trim()) tableHead = '';
      else if (TABLE_RULE.test(line)) tableHead ||= `${previous}\n${line}\n`;
    }
    previous = line;
    at = next;
  }
  cut(text.length);
  return { blocks, definitions };
}

/** Runs of blocks, each about a screenful. */
export function sectionsOf(blocks: Block[]): Block[][] {
  const sections: Block[][] = [];
  for (const block of blocks) {
    const last = sections.at(-1);
    if (last?.[0] && block.from - last[0].from < LONG) last.push(block);
    else sections.push([block]);
  }
  return sections;
}
