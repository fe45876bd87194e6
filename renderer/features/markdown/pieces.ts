/** A stretch of a longer text, and where in that it starts. */
export interface Piece {
  from: number;
  text: string;
}

const SHORTEST = 1500;
const LONGEST = 5000;

/** Whether code stops outside a string or a comment, so that what follows can be coloured on its own. */
function isSettled(code: string): boolean {
  const quotes = code.match(/"""|'''|`/g)?.length ?? 0;
  return quotes % 2 === 0 && code.lastIndexOf('/*') <= code.lastIndexOf('*/');
}

function lengthOfFirst(window: string): number {
  for (const { index } of window.matchAll(/\n\n(?=\s*\S)/g)) {
    if (index >= SHORTEST && isSettled(window.slice(0, index))) return index + 2;
  }
  if (window.length < LONGEST) return window.length;
  const splitsCharacter = /[\ud800-\udbff]$/.test(window);
  return window.lastIndexOf('\n') + 1 || window.lastIndexOf(' ') + 1 || LONGEST - Number(splitsCharacter);
}

/** Cuts code or plain text into pieces that are quick to draw. Adding to it changes only the last. */
export function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  for (let from = 0; from < text.length; ) {
    const end = from + lengthOfFirst(text.slice(from, from + LONGEST));
    pieces.push({ from, text: text.slice(from, end) });
    from = end;
  }
  return pieces;
}

const LINE_HEIGHT = 22;
const LINE_LENGTH = 90;

/** A guess, in pixels, for text that is not drawn yet. */
export function heightOf(text: string): number {
  let lines = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  return Math.ceil(Math.max(lines, text.length / LINE_LENGTH)) * LINE_HEIGHT;
}
