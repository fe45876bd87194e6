// What the embedding model reads of a passage. It is a thousand times slower than indexing words, so it skims.

/** In characters. */
const GIST = 700;
/** Short messages share a gist until it is this long, so that "yes, do that" is read with what it answers. */
const ENOUGH = 350;
/** A longer message has a gist for each part of this size, up to `MOST_PARTS`. */
const PART = 6000;
const MOST_PARTS = 8;
const SHORTEST_SAMPLE = 50;

export interface Gist {
  text: string;
  /** The messages that it covers, by their places in the passage: `count` of them from `first`. */
  first: number;
  count: number;
}

/** A message that is added changes only the last. */
export function gistsOf(title: string, texts: string[]): Gist[] {
  const gists: Gist[] = [];
  for (const [at, text] of texts.entries()) {
    if (!text.trim()) continue;
    const parts = Math.min(MOST_PARTS, Math.ceil(text.length / PART));
    const size = Math.ceil(text.length / parts);
    for (let offset = 0; offset < text.length; offset += size) {
      let last = gists.at(-1);
      if (!last || offset > 0 || last.text.length >= ENOUGH) {
        last = { text: '', first: at, count: 0 };
        gists.push(last);
      }
      last.text = `${last.text}\n${skim(text.slice(offset, offset + size), GIST - last.text.length)}`.trim();
      last.count = at - last.first + 1;
    }
  }
  const [opening] = gists;
  // A title that was cut from the first prompt adds nothing.
  if (opening && title && !opening.text.startsWith(title.slice(0, 20)))
    opening.text = `${title}\n${opening.text}`;
  return gists.filter(({ text }) => text);
}

/** As a person skims: the opening, then how later lines start. Code gives way to the words around it. */
function skim(text: string, room: number): string {
  if (text.length <= room) return text;
  const prose = text.replace(/^ *```[\s\S]*?^ *```/gm, '');
  const lines = (prose.trim().length > SHORTEST_SAMPLE ? prose : text)
    .replaceAll('**', '')
    .split(/\n|(?<=[.!?]) |(?<=。)/)
    .map((line) => line.replace(/^[\s#>*\d.-]+/, '').trim())
    .filter(Boolean);
  if (lines.join(' ').length <= room) return lines.join(' ');
  let opening = '';
  let taken = 0;
  while (opening.length < room / 2) opening += `${lines[taken++]} `;
  const rest = lines.slice(taken);
  const left = room - opening.length;
  const count = Math.min(rest.length, Math.floor(left / SHORTEST_SAMPLE));
  const samples = Array.from({ length: count }, (_, at) =>
    startOf(rest[Math.floor(((at + 1) * rest.length) / count) - 1] ?? '', Math.floor(left / count)),
  );
  return startOf(opening + samples.join(' '), room);
}

function startOf(text: string, length: number): string {
  return text.length <= length
    ? text
    : text
        .slice(0, length)
        .replace(/ \S{0,20}$/, '')
        .toWellFormed();
}
