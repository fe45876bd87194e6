import type { Chat } from '#shared/chat/schema';
import { type DeletedRecord, deletedRecordOf, readDeletedRecord } from '../library/deleted';
import { loadChat } from '../library/index-files';
import type { Library } from '../library/library';
import { originOf } from '../library/origin';
import { hashOf } from '../system/hash';

interface Kin {
  /** Stored or deleted chats of one origin that this source has not matched yet. */
  unclaimed: Map<string, DeletedRecord>;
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

    const ids = new Set(chat.messages.map(({ id }) => id));
    const match =
      firstKey(kin.unclaimed, ({ source_leaf }) => source_leaf === chat.leaf) ??
      firstKey(
        kin.unclaimed,
        (known) => ids.has(known.source_leaf ?? '') || known.messages.includes(chat.leaf ?? ''),
      );
    if (match) {
      kin.unclaimed.delete(match);
      return match;
    }
    while (this.recordOf(numbered(origin, kin.nextNumber))) kin.nextNumber++;
    return numbered(origin, kin.nextNumber++);
  }

  /** Ids are numbered from the origin, so a chat is still found after the user renames or deletes it. */
  private findKin(origin: string): Kin {
    const kin: Kin = { unclaimed: new Map(), nextNumber: 0 };
    const add = (id: string): boolean => {
      const record = kin.unclaimed.get(id) ?? this.recordOf(id);
      if (record) kin.unclaimed.set(id, record);
      return record !== undefined;
    };
    while (add(numbered(origin, kin.nextNumber))) kin.nextNumber++;
    for (const id of this.library.index.idsFromOrigin(origin)) add(id);
    return kin;
  }

  private recordOf(id: string): DeletedRecord | undefined {
    const stored = loadChat(this.library, id);
    return stored ? deletedRecordOf(stored.chat) : readDeletedRecord(this.library.root, id);
  }
}

function numbered(origin: string, number: number): string {
  return hashOf(origin, String(number));
}

function firstKey<Value>(map: Map<string, Value>, test: (value: Value) => boolean): string | undefined {
  for (const [key, value] of map) if (test(value)) return key;
  return undefined;
}
