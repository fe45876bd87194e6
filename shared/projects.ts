import { z } from 'zod';
import type { Choices } from './chat/choices';
import { type ModelChoice, modelChoice } from './chat/schema';

/** A project's file. Chats name their project, so one that has nothing to record needs no file. */
export const projectRecord = z.looseObject({
  name: z.string().regex(/\S/),
  instructions: z.string().optional(),
  model: modelChoice.optional(),
  /** Sessions of coding agents in these folders, and in their worktrees, join it. */
  folders: z.array(z.string()).optional(),
  /** The names of the texts that it keeps in `memory/documents/`, by their hashes. */
  documents: z.record(z.string().regex(/^[0-9a-f]{16}$/), z.string()).optional(),
  archived: z.boolean().optional(),
  /** It was renamed to this, or merged into it. Whatever still comes under the old name follows. */
  moved_to: z.string().optional(),
  deleted: z.boolean().optional(),
  set_at: z.record(z.string(), z.string()).optional(),
});
export type ProjectRecord = z.infer<typeof projectRecord>;

export const PROJECT_CHOICES: Choices<ProjectRecord> = {
  fields: ['name', 'instructions', 'model', 'folders', 'documents', 'archived', 'moved_to', 'deleted'],
};

/** One line of the list of projects. */
export interface ProjectRow {
  name: string;
  private: boolean;
  chats: number;
  archived: boolean;
  /** Its latest chat or change. */
  updated: string;
  model?: ModelChoice;
}

export interface ProjectDetails extends ProjectRow {
  instructions: string;
  folders: string[];
  notePath: string;
}

/** Something of a person's set-up in another app, which an import found. No model sees it until it is kept. */
export interface SetUpItem {
  /** A later import's item replaces a waiting one with the same key. */
  key: string;
  agent: string;
  kind: 'project' | 'instructions' | 'document' | 'memory';
  project?: string;
  /** A document's, or what a project is called where an export gives only its id. */
  name?: string;
  text: string;
  date?: string;
}

export type OfferedItem = SetUpItem & { id: string; titles: string[] };

/** `name` is for a project. */
export const setUpDecision = z.object({ id: z.string(), keep: z.boolean(), name: z.string().optional() });
export type SetUpDecision = z.infer<typeof setUpDecision>;
