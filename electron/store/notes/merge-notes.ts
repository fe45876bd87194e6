import { difference } from 'es-toolkit';
import { diff3Merge } from 'node-diff3';
import { linesIn } from '../library/notes';

const FENCE = /^\s*(```|~~~)/;

/**
 * Merges two versions of a file under `memory/`, for the editor, sync, restoring and conflict copies. With the
 * `base` that both came from, what either removed, rewrote or moved stays so. A log of rows only gains lines.
 */
export function mergeNote(path: string, ours: string, theirs: string, base?: string): string {
  if (/\.jsonl$/i.test(path)) {
    const fresh = difference(linesIn(theirs), linesIn(ours));
    return fresh.length > 0 ? appended(ours, fresh.join('\n')) : ours;
  }
  if (base === undefined) return uniteLines(ours, theirs);
  const regions = diff3Merge(linesOf(ours), linesOf(base), linesOf(theirs));
  if (regions.every(({ ok }) => ok))
    return textOf(
      regions.flatMap(({ ok = [] }) => ok),
      ours,
    );
  // Where both changed the same lines, or one moved what the other changed, places say nothing: lines are counted.
  return uniteLines(withoutRemoved(ours, base, theirs), withoutRemoved(theirs, base, ours));
}

/**
 * Every line of `ours` stays where it is, and what only `theirs` has goes in at the place where it stood
 * there. Merging either version into the result again changes nothing.
 */
function uniteLines(ours: string, theirs: string): string {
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
  return textOf(merged, ours);
}

function textOf(lines: string[], like: string): string {
  const lineEnd = like.includes('\r\n') ? '\r\n' : '\n';
  return lines.map((line) => line + lineEnd).join('');
}

function linesOf(text: string): string[] {
  return text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [];
}

/** Editors add and strip spaces at the ends of lines. */
const keyOf = (line: string): string => line.trimEnd();

function countsOf(keys: string[]): Map<string, number> {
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

/** `text` without the lines of `base` that `other` dropped. */
function withoutRemoved(text: string, base: string, other: string): string {
  const keysOf = (each: string): string[] => each.split('\n').map((line) => line.trimEnd());
  const versions = [keysOf(text), keysOf(base), keysOf(other)] as const;
  const inBase = countsOf(versions[1]);
  // A line that repeats, such as a code fence, is told from its like by the unique line above it.
  const placesOf = (keys: string[]): string[] => {
    let above = '';
    return keys.map((key) => {
      if (inBase.get(key) === 1) above = key;
      return `${above}\n${key}`;
    });
  };
  const places = placesOf(versions[0]);
  const byLine = droppedCounts(...versions);
  const byPlace = droppedCounts(places, placesOf(versions[1]), placesOf(versions[2]));
  const stays = (line: string, at: number): boolean => {
    const [key, place = ''] = [line.trimEnd(), places[at]];
    const [lines = 0, here = 0] = [byLine.get(key), byPlace.get(place)];
    if (lines <= 0 || here <= 0) return true;
    byLine.set(key, lines - 1);
    byPlace.set(place, here - 1);
    return false;
  };
  return text.split('\n').filter(stays).join('\n');
}

/** How many of each key `kept` still has that `other` no longer does. */
function droppedCounts(kept: string[], base: string[], other: string[]): Map<string, number> {
  const [inKept, inOther] = [countsOf(kept), countsOf(other)];
  return new Map(
    [...countsOf(base)].map(([key, count]) => [
      key,
      Math.min(count, inKept.get(key) ?? 0) - (inOther.get(key) ?? 0),
    ]),
  );
}

/** `lines` after `text`, on a line of their own. */
export function appended(text: string, lines: string): string {
  return `${text}${text && !text.endsWith('\n') ? '\n' : ''}${lines}\n`;
}
