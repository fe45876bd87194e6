// Canvases and artifacts. An export holds only their edits, so each version is worked out along its branch.
import { documentBlock } from '../reading/parts';

export interface Document {
  title: string;
  /** Unknown after an edit that could not be followed. */
  text?: string;
  /** None for prose. */
  language?: string;
}

/** Small edits to a long document multiply it. Past this much in one chat, edits are shown by themselves. */
const MOST_CHARACTERS = 8_000_000;

type Versions = ReadonlyMap<string, Document>;

/** One chat's documents, as they stand at the message being read. */
export class Documents {
  private readonly after = new Map<string | null, Versions>();
  private current: Versions = new Map();
  private room = MOST_CHARACTERS;

  /** Parents come first. With no `parent`, a message follows the one that was read before it. */
  during<Result>(id: string | undefined, parent: string | null | undefined, read: () => Result): Result {
    if (parent !== undefined) this.current = this.after.get(parent) ?? new Map();
    const result = read();
    if (id) this.after.set(id, this.current);
    return result;
  }

  get(key: string): Document | undefined {
    return this.current.get(key);
  }

  /** The one that was written last is last. */
  keys(): string[] {
    return [...this.current.keys()];
  }

  set(key: string, document: Document): void {
    const versions = new Map(this.current);
    versions.delete(key);
    this.current = versions.set(key, document);
  }

  /** Whether there was room for working on so much more text. */
  spend(characters: number): boolean {
    this.room -= characters;
    return this.room >= 0;
  }
}

export const shown = ({ title, text = '', language }: Document): string =>
  documentBlock(title, text, language);

export const editShown = (title: string, newText: string | undefined): string =>
  newText ? documentBlock(`${title}, edited`, newText, '') : '';
