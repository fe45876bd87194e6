import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { readJson, type Stamp, writeDurably } from '../../system/files';
import { renameSync, rmSync } from '../../system/held-files';
import type { Repository } from './repository';

export interface SavedLedger {
  pairing: string;
  head?: string;
  seen: [string, string][];
  chatAt: [string, string][];
  stamps: [string, Stamp][];
  bases?: [string, string][];
}

const SETTLED = 'ledger.json';
const PENDING = 'ledger.pending.json';

/** What this library and the remote last had in common. Without it, a sync is a plain union. */
export class SyncLedger {
  /** By path on the remote: the content that has been merged in here. Only that may be replaced there. */
  readonly seen: Map<string, string>;
  /** By path on the remote: the chat that the file holds. */
  readonly chatAt: Map<string, string>;
  /** By chat id or path here: its stamp when it last equalled the remote's. */
  readonly stamps: Map<string, Stamp>;
  /** By chat id, while the remote has a version that is not merged in yet: the last one that was. */
  readonly bases: Map<string, string>;
  private written: string;

  private constructor(
    private readonly folder: string,
    private readonly pairing: string,
    saved?: SavedLedger,
  ) {
    this.seen = new Map(saved?.seen);
    this.chatAt = new Map(saved?.chatAt);
    this.stamps = new Map(saved?.stamps);
    this.bases = new Map(saved?.bases);
    this.written = this.text(saved?.head);
  }

  /**
   * A ledger holds only for the library and remote that `pairing` stands for, and only while the remote's
   * history still leads back to it. Otherwise whatever one side lacks would look deleted.
   */
  static async open(folder: string, pairing: string, git: Repository, head?: string): Promise<SyncLedger> {
    for (const name of [PENDING, SETTLED]) {
      const saved = readSaved(join(folder, name));
      if (saved?.pairing === pairing && (await git.isAncestor(saved.head, head))) {
        const ledger = new SyncLedger(folder, pairing, saved);
        if (name === PENDING) ledger.confirm();
        return ledger;
      }
      rmSync(join(folder, name), { force: true });
    }
    return new SyncLedger(folder, pairing);
  }

  async save(head: string | undefined): Promise<void> {
    const text = this.text(head);
    if (text !== this.written) await writeDurably(join(this.folder, SETTLED), text);
    this.written = text;
  }

  /** Written before a push, since one may arrive though we are killed before we hear so. */
  propose(commit: string): Promise<void> {
    return writeDurably(join(this.folder, PENDING), this.text(commit));
  }

  confirm(): void {
    renameSync(join(this.folder, PENDING), join(this.folder, SETTLED));
  }

  see(path: string, blob: string | undefined): void {
    if (blob) this.seen.set(path, blob);
    else {
      this.seen.delete(path);
      this.chatAt.delete(path);
    }
  }

  /** For a chat's file that has changed on the remote, or gone. */
  supersede(path: string): void {
    const [id, blob] = [this.chatAt.get(path), this.seen.get(path)];
    if (id && blob) this.bases.set(id, blob);
    this.see(path, undefined);
  }

  /** The remote's files for each chat. */
  pathsByChat(): Map<string, string[]> {
    return Map.groupBy(this.chatAt.keys(), (path) => this.chatAt.get(path) ?? '');
  }

  private text(head: string | undefined): string {
    const { pairing, seen, chatAt, stamps, bases } = this;
    const saved: SavedLedger = {
      pairing,
      head,
      seen: [...seen],
      chatAt: [...chatAt],
      stamps: [...stamps],
      bases: [...bases],
    };
    return JSON.stringify(saved);
  }
}

/** As the last sync left it. */
export const savedLedger = (folder: string): SavedLedger | undefined => readSaved(join(folder, SETTLED));

export function readSaved<Content = SavedLedger>(path: string): Content | undefined {
  return attempt(() => readJson<Content>(path))[1] ?? undefined;
}
