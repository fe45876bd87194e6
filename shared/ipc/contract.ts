// Everything that crosses between a window and the main process. Both sides' types derive from this.

import type { z } from 'zod';
import { agentsCalls } from './agents';
import { type CaptureEvents, captureCalls } from './capture';
import { composerCalls } from './composer';
import { type ContextEvents, contextCalls } from './context';
import { type DesktopEvents, desktopCalls } from './desktop';
import { type EmbeddedEvents, embeddedCalls } from './embedded';
import { type ExportEvents, exportCalls } from './export';
import { type ImportEvents, importCalls } from './import';
import { type LibraryEvents, libraryCalls } from './library';
import { type MemoryEvents, memoryCalls } from './memory';
import { type OrganiseEvents, organiseCalls } from './organise';
import { providerCalls } from './providers';
import { type ReplyEvents, replyCalls } from './replies';
import { searchCalls } from './search';
import { type SyncEvents, syncCalls } from './sync';
import { type ToolEvents, toolCalls } from './tools';
import { transcriptCalls } from './transcript';

export const calls = {
  ...agentsCalls,
  ...captureCalls,
  ...composerCalls,
  ...contextCalls,
  ...desktopCalls,
  ...embeddedCalls,
  ...exportCalls,
  ...importCalls,
  ...libraryCalls,
  ...memoryCalls,
  ...organiseCalls,
  ...providerCalls,
  ...replyCalls,
  ...searchCalls,
  ...syncCalls,
  ...toolCalls,
  ...transcriptCalls,
};

export interface Events
  extends CaptureEvents,
    ContextEvents,
    DesktopEvents,
    EmbeddedEvents,
    ExportEvents,
    ImportEvents,
    LibraryEvents,
    MemoryEvents,
    OrganiseEvents,
    SyncEvents,
    ToolEvents,
    ReplyEvents {}

export type Calls = typeof calls;
export type CallName = keyof Calls;
export type InputOf<Name extends CallName> = z.input<Calls[Name]['input']>;
export type ResultOf<Name extends CallName> = Calls[Name] extends { result?: infer Result } ? Result : never;

/** Errors travel as values, because Electron would prefix a thrown one's message with its own words. */
export type Answer = { value: unknown } | { error: string };

/** All that the preload gives a page. */
export interface Bridge {
  call(name: CallName, input: unknown): Promise<Answer>;
  listen(listener: (name: keyof Events, payload: unknown) => void): void;
  pathOf(file: File): string;
}
