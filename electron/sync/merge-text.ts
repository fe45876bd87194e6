import { countsOf, mergeNotes } from '../memory/merge-notes';

/** Unites two versions of a note, without the lines that either removed or rewrote since `base`. */
export function mergeEditedNotes(base: string, ours: string, theirs: string): string {
  return mergeNotes(withoutRemoved(ours, base, theirs), withoutRemoved(theirs, base, ours));
}

export function uniteEvents(ours: string, theirs: string): string {
  const linesOf = (text: string): string[] => text.split(/\r?\n/).filter(Boolean);
  const known = new Set(linesOf(theirs));
  const added = linesOf(ours).filter((line) => !known.has(line));
  return added.length === 0 ? theirs : `${[...linesOf(theirs), ...added].join('\n')}\n`;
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
