import { z } from 'zod';
import type { MemoryEvent } from '#shared/ipc/memory';
import { projectSlug, signalsPath } from '#shared/memory';
import { itemText, partsOf } from '#shared/note-parts';
import type { Library, Locked } from '../library/library';
import { appendRow, dayOf, readNote, readRows } from './note-files';

const EVENTS = 'memory/events.jsonl';

const SIGNAL_MARK = /<!--\s*from\s+chat\s+([0-9a-f]{16})(?:\s+in\s+project\s+(\S+))?\s*-->/;

const memoryEvent = z.looseObject({
  ts: z.string().refine((text) => !Number.isNaN(Date.parse(text))),
  type: z.string(),
  summary: z.string(),
  project: z.string().optional(),
  chat: z.string().optional(),
  message: z.string().optional(),
  destination_type: z.string().optional(),
  destination_path: z.string().nullish(),
});

export interface Signal {
  day: string;
  text: string;
  /** The project's slug. */
  project?: string;
  chat?: string;
}

/** Oldest first, private ones included. A line that is not an event is skipped. */
export function readEvents(library: Library): MemoryEvent[] {
  return readRows(library, EVENTS)
    .flatMap((row) => memoryEvent.safeParse(row).data ?? [])
    .sort((a, b) => Date.parse(a.ts) - Date.parse(b.ts));
}

export function recordEvent(library: Locked, event: MemoryEvent): Promise<void> {
  return appendRow(library, EVENTS, event);
}

/** Yesterday's and then today's, private ones included. A person may have written some by hand. */
export function readSignals(library: Library, now = new Date()): Signal[] {
  return [dayOf(now, 1), dayOf(now)].flatMap((day) =>
    partsOf(readNote(library, signalsPath(day))).flatMap(({ source, entry }) => {
      const [mark = '', chat, project] = SIGNAL_MARK.exec(source) ?? [];
      const text = itemText(source.replace(mark, ''));
      return text && !entry && !/^#+ /.test(source) ? { day, text, project, chat } : [];
    }),
  );
}

export function signalLine(text: string, chat: string, project?: string): string {
  const words = itemText(text.replaceAll('<!--', '<! --'));
  return `- ${words} <!-- from chat ${chat}${project ? ` in project ${projectSlug(project)}` : ''} -->`;
}
