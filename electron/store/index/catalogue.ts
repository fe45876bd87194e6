import { once, sum } from 'es-toolkit';
import type { ShownMessage } from '#shared/chat-view';
import { LANGUAGE_CODES } from '../words/languages';
import type { ChatIndex } from './chat-index';
import { readPassage } from './passages';
import { TALLY } from './postings';

/**
 * The few numbers that ranking needs about everything, held in memory so that no match costs a row lookup.
 * An entry is a chat or a note; its slot is its key, or for a note a place after the chats.
 */
export interface Catalogue {
  /** By passage key. */
  slotOf: Int32Array;
  /** By passage key: its length in words, over the average. */
  relativeLength: Float32Array;
  passageCount: number;
  /** Whether the full-text tables still answer with passages that have gone to the Trash. */
  hasDropped: boolean;
  isLive(passage: number): boolean;
  /** By slot: the key of the chat, or of the note, which is negative. Zero where there is neither. */
  keyAt: Int32Array;
  /** By slot: higher for one that was active later. */
  recency: Int32Array;
  /** By slot, in milliseconds. Few queries need them, and they take as long to read as all the rest. */
  times(): { started: Float64Array; updated: Float64Array };
  slotFor(key: number): number;
  /** Those other than English that any passage is written in. */
  languages: string[];
  /** What was last read and looked up, for `recalled`. */
  recentPassages: Map<number, ShownMessage[]>;
  recentLookups: Map<string, number[]>;

  /** The slots that the latest filter allowed, since it rarely changes between keystrokes. */
  lastScope?: { filter: string; allowed: Uint8Array };
}

const loaded = new WeakMap<ChatIndex, { version: string; catalogue: Catalogue }>();

export function catalogueOf(index: ChatIndex): Catalogue {
  const version = index.version();
  const known = loaded.get(index);
  if (known?.version === version) return known.catalogue;
  const catalogue = load(index);
  loaded.set(index, { version, catalogue });
  return catalogue;
}

const REMEMBERED = 48;

/** A keystroke mostly needs the words and passages that the last one did. */
export function recalled<Key, Value>(recent: Map<Key, Value>, key: Key, fetch: () => Value): Value {
  const value = recent.get(key) ?? fetch();
  recent.delete(key);
  recent.set(key, value);
  if (recent.size > REMEMBERED) recent.delete(recent.keys().next().value ?? key);
  return value;
}

function load(index: ChatIndex): Catalogue {
  const [keys = []] = index.columns(
    ['key'],
    '(SELECT key, updated FROM chats UNION ALL SELECT key, updated FROM notes ORDER BY updated, key)',
  );
  const [passages = [], owners = [], lengths = []] = index.columns(
    ['key', 'chat', 'length'],
    '(SELECT * FROM passages ORDER BY key)',
  );
  const { lastChat = 0, notes = 0 } =
    index.get<Record<string, number>>(`SELECT
    coalesce((SELECT max(key) FROM chats), 0) AS lastChat, coalesce((SELECT -min(key) FROM notes), 0) AS notes`) ??
    {};
  const slotFor = (key: number): number => (key > 0 ? key : lastChat - key);
  const slots = lastChat + notes + 1;
  const size = (passages.at(-1) ?? 0) + 1;
  const average = sum(lengths) / lengths.length || 1;

  const catalogue: Catalogue = {
    slotOf: new Int32Array(size),
    relativeLength: new Float32Array(size),
    passageCount: passages.length,
    hasDropped: !!index.get('SELECT 1 FROM dropped LIMIT 1'),
    isLive: (passage) => !!catalogue.slotOf[passage],
    keyAt: new Int32Array(slots),
    recency: new Int32Array(slots),
    times: once(() => loadTimes(index, slots, slotFor)),
    slotFor,
    languages: LANGUAGE_CODES.filter((code) =>
      index.get('SELECT 1 FROM tallies WHERE tallies MATCH ? LIMIT 1', TALLY.language + code),
    ),
    recentPassages: new Map(),
    recentLookups: new Map(),
  };
  keys.forEach((key, row) => {
    catalogue.keyAt[slotFor(key)] = key;
    catalogue.recency[slotFor(key)] = row;
  });
  passages.forEach((key, row) => {
    catalogue.slotOf[key] = slotFor(owners[row] ?? 0);
    catalogue.relativeLength[key] = (lengths[row] ?? 0) / average;
  });
  return catalogue;
}

function loadTimes(
  index: ChatIndex,
  slots: number,
  slotFor: Catalogue['slotFor'],
): ReturnType<Catalogue['times']> {
  const columns = 'key, unixepoch(date) AS started, unixepoch(updated) AS updated';
  const [keys = [], started = [], updated = []] = index.columns(
    ['key', 'started', 'updated'],
    `(SELECT ${columns} FROM chats UNION ALL SELECT ${columns} FROM notes)`,
  );
  const times = { started: new Float64Array(slots), updated: new Float64Array(slots) };
  keys.forEach((key, row) => {
    times.started[slotFor(key)] = (started[row] ?? 0) * 1000;
    times.updated[slotFor(key)] = (updated[row] ?? 0) * 1000;
  });
  return times;
}

/** A passage's messages, which a search has often just read. */
export function messagesAt(
  index: ChatIndex,
  passage: number,
  catalogue = catalogueOf(index),
): ShownMessage[] {
  return recalled(catalogue.recentPassages, passage, () => readPassage(index, passage).messages);
}
