import type { Attachment, ChatSettings } from './schema';

/** A passage of another chat has no bytes, so no file is made of it. */
export type DraftFile = Attachment & { bytes?: Uint8Array<ArrayBuffer> };

export interface UnsentPrompt {
  text: string;
  files: DraftFile[];
}

export interface TextEdit {
  text: string;
  /** What was taken off a prompt, by its position among the prompt's images and then its attachments. */
  without?: number[];
}

/** All that is typed for one chat and not yet sent or saved. `text` and `files` are the message box's. */
export interface Draft extends UnsentPrompt {
  /** Prompts that could not go back in the box, because another was there. */
  setAside: UnsentPrompt[];
  /** Open editors, such as a sent prompt's, by what they edit. */
  edits: Record<string, TextEdit>;
  /** What a chat that has no file yet will start with. */
  settings: ChatSettings;
  /** And its project, so that what was typed for a private one is never sent outside it unawares. */
  project?: string;
}

export const EMPTY_DRAFT: Draft = { text: '', files: [], setAside: [], edits: {}, settings: {}, project: '' };
