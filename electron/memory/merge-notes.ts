const FENCE = /^\s*(```|~~~)/;

/**
 * Unites two versions of a note. Every line of `ours` stays where it is, and what only `theirs` has goes in
 * at the place where it stood there. Merging either version into the result again changes nothing.
 */
export function mergeNotes(ours: string, theirs: string): string {
  if (!ours.trim() && theirs.trim()) return theirs;
  const [ourLines, theirLines] = [linesOf(ours), linesOf(theirs)];
  const [ourCounts, theirCounts] = [countsOf(ourLines.map(keyOf)), countsOf(theirLines.map(keyOf))];
  const isNew = (line: string): boolean =>
    keyOf(line) !== '' && (theirCounts.get(keyOf(line)) ?? 0) > (ourCounts.get(keyOf(line)) ?? 0);
  if (!theirLines.some(isNew)) return ours;

  // Blank lines, rules and code fences turn up anywhere, so they cannot say where a line belongs.
  const isLandmark = (key: string): boolean =>
    ourCounts.get(key) === 1 && theirCounts.get(key) === 1 && /[\p{L}\p{N}]/u.test(key) && !FENCE.test(key);
  const theirPassages = passagesOf(theirLines, isLandmark);
  const merged = [...passagesOf(ourLines, isLandmark)].flatMap(([landmark, passage]) => {
    const other = theirPassages.get(landmark) ?? [];
    return other.some(isNew) ? unite(passage, other) : passage;
  });
  const lineEnd = ours.includes('\r\n') ? '\r\n' : '\n';
  return merged.join(lineEnd) + lineEnd;
}

function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, '').split(/\r?\n/);
}

/** Editors add and strip spaces at the ends of lines. */
const keyOf = (line: string): string => line.trimEnd();

export function countsOf(keys: string[]): Map<string, number> {
  return new Map([...Map.groupBy(keys, (key) => key)].map(([key, same]) => [key, same.length]));
}

/** The lines from each landmark up to the next. Those before the first are under the empty key. */
function passagesOf(lines: string[], isLandmark: (key: string) => boolean): Map<string, string[]> {
  let passage: string[] = [];
  const passages = new Map([['', passage]]);
  for (const line of lines) {
    if (isLandmark(keyOf(line))) {
      passage = [];
      passages.set(keyOf(line), passage);
    }
    passage.push(line);
  }
  return passages;
}

/** What both start and end with, once, and between them our lines and then theirs. */
function unite(ours: string[], theirs: string[]): string[] {
  const shortest = Math.min(ours.length, theirs.length);
  const agree = (at: number): boolean => keyOf(ours.at(at) ?? '') === keyOf(theirs.at(at) ?? '');
  let start = 0;
  let end = 0;
  while (start < shortest && agree(start)) start++;
  while (start + end < shortest && agree(-1 - end)) end++;
  // Two code blocks that end alike each need their own closing fence.
  if (ours.slice(start, ours.length - end).some((line) => FENCE.test(line))) end = 0;
  const cut = ours.length - end;
  return [...ours.slice(0, cut), ...theirs.slice(start, theirs.length - end), ...ours.slice(cut)];
}
