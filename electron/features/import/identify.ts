import type { Chat } from '#shared/chat/schema';
import { originOf } from '../../store/chats/origin';
import { type DeletedRecord, deletedRecordOf, readDeletedRecord } from '../../store/library/deleted';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { hashOf } from '../../system/hash';

interface Kin {
  /** Stored or deleted chats of one origin that this source has not matched yet. */
  unclaimed: Set<string>;
  /** Their ids by last message and by every message, the first to try at the end. Thousands may open alike. */
  endingAt: Map<string | null, string[]>;
  holding: Map<string | null, string[]>;
  nextNumber: number;
}

/**
 * Finds ids for the chats of one source that gives them none. Two readings are one chat only if they
 * share an origin and one's history is a prefix of the other's. Chats that the source lists separately
 * stay separate, for a duplicate is better than a wrong merge.
 */
export class Identifier {
  private readonly origins = new Map<string, Kin>();

  constructor(private readonly library: Library) {}

  knows(origin: string): boolean {
    return this.origins.has(origin);
  }

  idFor(chat: Chat): string {
    const origin = originOf(chat);
    const kin = this.origins.get(origin) ?? this.findKin(origin);
    this.origins.set(origin, kin);

    const unclaimedIn = (ids: string[] = []): string | undefined => {
      while (ids.length > 0 && !kin.unclaimed.has(ids.at(-1) ?? '')) ids.pop();
      return ids.at(-1);
    };
    const extended = chat.messages.findLast(({ id }) => unclaimedIn(kin.endingAt.get(id)));
    const match =
      unclaimedIn(kin.endingAt.get(chat.leaf)) ??
      (extended && unclaimedIn(kin.endingAt.get(extended.id))) ??
      unclaimedIn(kin.holding.get(chat.leaf));
    if (match) {
      kin.unclaimed.delete(match);
      return match;
    }
    while (this.recordOf(numbered(origin, kin.nextNumber))) kin.nextNumber++;
    return numbered(origin, kin.nextNumber++);
  }

  /** Ids are numbered from the origin, so a chat is still found after the user renames or deletes it. */
  private findKin(origin: string): Kin {
    const kin: Kin = { unclaimed: new Set(), endingAt: new Map(), holding: new Map(), nextNumber: 0 };
    const add = (id: string): boolean => {
      if (kin.unclaimed.has(id)) return true;
      const record = this.recordOf(id);
      if (!record) return false;
      kin.unclaimed.add(id);
      list(kin.endingAt, record.source_leaf, id);
      for (const message of record.messages) list(kin.holding, message, id);
      return true;
    };
    while (add(numbered(origin, kin.nextNumber))) kin.nextNumber++;
    for (const id of this.library.index.idsFromOrigin(origin)) add(id);
    for (const ids of [...kin.endingAt.values(), ...kin.holding.values()]) ids.reverse();
    return kin;
  }

  private recordOf(id: string): DeletedRecord | undefined {
    const stored = loadChat(this.library, id);
    return stored ? deletedRecordOf(stored.chat) : readDeletedRecord(this.library, id);
  }
}

function numbered(origin: string, number: number): string {
  return hashOf(origin, String(number));
}

function list(lists: Map<string | null, string[]>, key: string | null, id: string): void {
  if (!lists.has(key)) lists.set(key, []);
  lists.get(key)?.push(id);
}
