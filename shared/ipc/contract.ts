// Everything that crosses between a window and the main process. Both sides' types derive from this.

import type { z } from 'zod';
import { agentsCalls } from './agents';
import { type BackupEvents, backupCalls } from './backups';
import { composerCalls } from './composer';
import { type ContextEvents, contextCalls } from './context';
import { type DesktopEvents, desktopCalls } from './desktop';
import { type ExportEvents, exportCalls } from './export';
import { type ImportEvents, importCalls } from './import';
import { type LibraryEvents, libraryCalls } from './library';
import type { MeaningEvents } from './meaning';
import { meaningCalls } from './meaning';
import { type MemoryEvents, memoryCalls } from './memory';
import { type OrganiseEvents, organiseCalls } from './organise';
import { projectCalls } from './projects';
import type { ProviderEvents } from './providers';
import { providerCalls } from './providers';
import { type ReplyEvents, replyCalls } from './replies';
import { tableCalls } from './table';
import { workCalls } from './work';

export const calls = {
  ...agentsCalls,
  ...backupCalls,
  ...composerCalls,
  ...contextCalls,
  ...desktopCalls,
  ...exportCalls,
  ...importCalls,
  ...libraryCalls,
  ...meaningCalls,
  ...memoryCalls,
  ...organiseCalls,
  ...projectCalls,
  ...providerCalls,
  ...replyCalls,
  ...workCalls,
  ...tableCalls,
};

export interface Events
  extends ContextEvents,
    BackupEvents,
    DesktopEvents,
    ExportEvents,
    ImportEvents,
    LibraryEvents,
    MeaningEvents,
    MemoryEvents,
    OrganiseEvents,
    ProviderEvents,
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
