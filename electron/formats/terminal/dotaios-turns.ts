import type { Role } from '#shared/chat/schema';
import type { SourceMessage } from '../reading/reader';
import { type Line, linesOf, textFrom } from '../text/fences';
import { roleOf } from './fields';

const DAY_MS = 86_400_000;

interface Marker {
  line: number;
  role: Role;
  clock?: string;
}

/** The messages of a session's body. `expected` is the count that its front matter gives, or NaN. */
export function turnsOf(body: string, expected: number, date: string | undefined): SourceMessage[] {
  const lines = linesOf(body);
  const markers = realMarkers(lines, expected);
  if (markers.length === 0) return [];
  const textOf = (start: number, end?: number): string => unshieldMarkers(textFrom(lines.slice(start, end)));

  let previous: number | undefined;
  const turns = markers.map(({ line, role, clock }, position): SourceMessage => {
    const time = clock && date ? timeOf(clock, date, previous) : undefined;
    previous = time || previous;
    return { role, content: textOf(line + 1, markers[position + 1]?.line), time };
  });
  return [{ role: 'system', content: textOf(0, markers[0]?.line) }, ...turns];
}

/** A message may quote markers. While there are too many, the least likely kinds are taken for text. */
function realMarkers(lines: Line[], expected: number): Marker[] {
  const all = lines.flatMap(({ text }, line): Marker[] => {
    const [, name, clock] = MARKER_LINE.exec(text) ?? [];
    const role = roleOf(name);
    return role ? [{ line, role, clock }] : [];
  });
  const isTimed = Boolean(all[0]?.clock);
  const tests: ((marker: Marker, position: number, markers: Marker[]) => boolean)[] = [
    ({ line }) => !lines[line - 1]?.text.trim() && !lines[line + 1]?.text.trim(),
    ({ line }) => !lines[line]?.isCode,
    ({ clock }) => Boolean(clock) === isTimed,
    ({ role }, position, markers) => role !== markers[position - 1]?.role,
  ];
  return tests.reduce((markers, test) => {
    const passed = markers.filter(test);
    return passed.length >= expected ? passed : markers;
  }, all);
}

/** A marker has no date. The first is nearest to the session's own time, and each later one follows it. */
function timeOf(clock: string, date: string, previous: number | undefined): number | undefined {
  const sinceMidnight = Date.parse(`1970-01-01T${clock}Z`);
  const days =
    previous === undefined
      ? Math.round((Date.parse(date) - sinceMidnight) / DAY_MS)
      : Math.ceil((previous - sinceMidnight) / DAY_MS);
  return days * DAY_MS + sinceMidnight || undefined;
}

/** The line that opens a message: `**user · 09:15**`, or `**user**` when its time is unknown. */
const MARKER = String.raw`\*\*(user|assistant|system|tool)(?: · (\d\d:\d\d))?\*\*`;

export const MARKER_LINE = new RegExp(`^${MARKER}[ \\t]*$`, 'i');
const LOOKALIKE = new RegExp(`^ *${MARKER}[ \\t]*$`, 'gim');
const INDENTED = new RegExp(`^ (?= *${MARKER}[ \\t]*$)`, 'gim');

/** DotAIOS has no escape for a marker in a message's text. One more space keeps it text, and looks the same. */
export function shieldMarkers(text: string): string {
  return text.replace(LOOKALIKE, ' $&');
}

export function unshieldMarkers(text: string): string {
  return text.replace(INDENTED, '');
}
