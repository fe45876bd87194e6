import { z } from 'zod';

const KEY = 'reading-places';
const MOST_KEPT = 500;

/** Where the top of the view is: pixels below the top of a message, or of the stretch of it that starts at `from`. */
const place = z.object({ message: z.string(), from: z.number().optional(), offset: z.number() });
export type ScrollPlace = z.infer<typeof place>;

const savedPlaces = z.array(z.tuple([z.string(), place])).catch([]);
const unsaved = new Map<string, ScrollPlace | undefined>();

/** Read afresh each time, because the quick-ask window writes here too. */
function readPlaces(): Map<string, ScrollPlace> {
  try {
    return new Map(savedPlaces.parse(JSON.parse(localStorage.getItem(KEY) ?? '[]')));
  } catch {
    return new Map();
  }
}

export function placeIn(chat: string): ScrollPlace | undefined {
  return unsaved.has(chat) ? unsaved.get(chat) : readPlaces().get(chat);
}

/** Without a place, the chat opens at its end. A temporary chat's place stays in memory. */
export function keepPlace(chat: string, now: ScrollPlace | undefined, isTemporary: boolean): void {
  if (isTemporary) return void unsaved.set(chat, now);
  unsaved.delete(chat);
  const places = readPlaces();
  if (!places.delete(chat) && !now) return;
  if (now) places.set(chat, now);
  localStorage.setItem(KEY, JSON.stringify([...places].slice(-MOST_KEPT)));
}
