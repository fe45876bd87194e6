import type { Chat } from '#shared/chat/schema';
import { originOf } from '../../store/chats/origin';
import { type DeletedRecord, deletedRecordOf, readDeletedRecord } from '../../store/library/deleted';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { hashOf } from '../../system/hash';

interface SameOrigin {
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
  private readonly origins = new Map<string, SameOrigin>();

  constructor(private readonly library: Library) {}

  knows(origin: string): boolean {
    return this.origins.has(origin);
  }

  idFor(chat: Chat): string {
    const origin = originOf(chat);
    const sameOrigin = this.origins.get(origin) ?? this.findSameOrigin(origin);
    this.origins.set(origin, sameOrigin);

    const unclaimedIn = (ids: string[] = []): string | undefined => {
      while (ids.length > 0 && !sameOrigin.unclaimed.has(ids.at(-1) ?? '')) ids.pop();
      return ids.at(-1);
    };
    const extended = chat.messages.findLast(({ id }) => unclaimedIn(sameOrigin.endingAt.get(id)));
    const match =
      unclaimedIn(sameOrigin.endingAt.get(chat.leaf)) ??
      (extended && unclaimedIn(sameOrigin.endingAt.get(extended.id))) ??
      unclaimedIn(sameOrigin.holding.get(chat.leaf));
    if (match) {
      sameOrigin.unclaimed.delete(match);
      return match;
    }
    while (this.recordOf(numbered(origin, sameOrigin.nextNumber))) sameOrigin.nextNumber++;
    return numbered(origin, sameOrigin.nextNumber++);
  }

  /** Ids are numbered from the origin, so a chat is still found after the user renames or deletes it. */
  private findSameOrigin(origin: string): SameOrigin {
    const sameOrigin: SameOrigin = {
      unclaimed: new Set(),
      endingAt: new Map(),
      holding: new Map(),
      nextNumber: 0,
    };
    const add = (id: string): boolean => {
      if (sameOrigin.unclaimed.has(id)) return true;
      const record = this.recordOf(id);
      if (!record) return false;
      sameOrigin.unclaimed.add(id);
      list(sameOrigin.endingAt, record.source_leaf, id);
      for (const message of record.messages) list(sameOrigin.holding, message, id);
      return true;
    };
    while (add(numbered(origin, sameOrigin.nextNumber))) sameOrigin.nextNumber++;
    for (const id of this.library.index.idsFromOrigin(origin)) add(id);
    for (const ids of [...sameOrigin.endingAt.values(), ...sameOrigin.holding.values()]) ids.reverse();
    return sameOrigin;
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
