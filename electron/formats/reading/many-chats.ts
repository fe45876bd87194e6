// What apps' backups have in common: many chats in one file, and other versions of a turn beside it.

import { coded } from '#shared/base/errors';
import { asRecords, type Loose } from '#shared/base/json';
import type { PartReader, Source, SourceChat, SourceMessage } from './reader';
import { idAtPosition, toChat } from './to-chat';

/**
 * A format in which one JSON value holds all of an app's data. That includes its API keys, so `chatsIn` picks
 * out fields by name and never copies a record.
 */
export function backupReader(
  what: string,
  recognises: (record: Loose) => boolean,
  chatsIn: (record: Loose, source: Source) => Iterable<SourceChat> | AsyncIterable<SourceChat>,
): PartReader {
  return {
    recognises,
    async *read(records, source) {
      let isEmpty = true;
      for (const record of records)
        for await (const chat of chatsIn(record, source)) {
          isEmpty = false;
          yield toChat(chat, source);
        }
      if (isEmpty) throw coded('unrecognisedBackup', { what });
    },
  };
}

export const rowsById = (table: unknown, key = 'id'): Map<unknown, Loose> =>
  new Map(asRecords(table).flatMap((row) => (row[key] ? [[row[key], row]] : [])));

/** A message, or a fork: the conversation goes on from the end of the chosen way, or else of the last. */
export type Turn = SourceMessage | { ways: Turn[][]; chosen?: number };

export function treeOf(turns: Turn[]): Pick<SourceChat, 'messages' | 'leaf'> {
  const messages: SourceMessage[] = [];
  function hang(way: Turn[], from: string | null): string | null {
    let end = from;
    for (const turn of way) {
      if ('ways' in turn) {
        const ends = turn.ways.map((each) => hang(each, end));
        const { chosen = -1 } = turn;
        if (ends.length > 0) end = ends.at(chosen in ends ? chosen : -1) ?? null;
      } else {
        messages.push({ ...turn, parent: end });
        end = turn.id ?? idAtPosition(messages.length - 1);
      }
    }
    return end;
  }
  return { leaf: hang(turns, null), messages };
}
