// Judges a library by its files alone, with none of the product's code.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { attempt, difference } from 'es-toolkit';
import type { User } from '../support/user';

export type Claim =
  | [kind: 'said' | 'summarised' | 'remembered' | 'erased', word: string]
  | [kind: 'place', chat: string, place: 'chats' | 'trash' | 'either'];

/** What a fresh process finds in the index. */
export interface Indexed {
  root: string;
  soundness?: string;
  unreadable: unknown[];
  /** Each chat's active branch. */
  chats: Record<string, string[]>;
  /** Of the words that it was asked to search for. */
  found: string[];
}

/** In the places that are Backscroll's own, apart from the folder of Chromium's files. */
export function temporaryFiles({ folder, home }: User) {
  const walk = (path: string): string[] =>
    // A killed sync leaves git to finish by itself, so its folders can change.
    (attempt(() => readdirSync(path, { withFileTypes: true }))[1] ?? []).flatMap((entry) => {
      if (entry.name.endsWith('.tmp')) return join(path, entry.name);
      return entry.isDirectory() && entry.name !== 'window' ? walk(join(path, entry.name)) : [];
    });
  return [home, join(folder, 'drives')].flatMap(walk);
}

/** All that the product has acknowledged, and all that was ever seen in a file. */
export class Claims {
  private readonly words = {
    said: new Set<string>(),
    summarised: new Set<string>(),
    remembered: new Set<string>(),
    erased: new Set<string>(),
  };
  private readonly places = new Map<string, string>();
  private readonly seen = new Set<string>();

  constructor(private readonly user: User) {}

  get acknowledged() {
    return this.words.said.size + this.words.summarised.size + this.words.remembered.size;
  }

  get latest() {
    return [...this.words.said].slice(-3);
  }

  add(claim: Claim) {
    if (claim[0] === 'place') this.places.set(claim[1], claim[2]);
    else this.words[claim[0]].add(claim[1]);
  }

  check({ root, soundness, unreadable, chats, found }: Indexed, sought: string[]) {
    const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
    const parsed = (name: string) =>
      existsSync(join(root, name))
        ? this.user.filesUnder(join(root, name)).map((path) => JSON.parse(read(path)))
        : [];
    const messagesOf = ({ history, branches = [] }) => [...history, ...branches];
    const wordsIn = (files) =>
      new Set(files.flatMap(messagesOf).flatMap(({ content }) => content.split(' ')));

    expect(temporaryFiles(this.user), 'temporary files').toEqual([]);
    const [listed, trashed] = ['chats', 'trash', 'deleted'].map(parsed);
    const present = wordsIn([...listed, ...trashed]);
    const lost = [...this.words.said, ...this.seen].filter((word) => !present.has(word));
    expect(lost, 'lost messages').toEqual([]);
    const summaries = [...listed, ...trashed].flatMap(({ summaries = [] }) =>
      summaries.map(({ text }) => text),
    );
    expect(difference([...this.words.summarised], summaries), 'lost summaries').toEqual([]);
    for (const word of present) if (/^w[0-9a-f]{16}$/.test(word)) this.seen.add(word);

    const attachments = listed.flatMap((chat) =>
      messagesOf(chat).flatMap(({ attachments = [] }) => attachments.map(({ file }) => join(chat.id, file))),
    );
    expect(
      attachments.filter((path) => !read(join(root, 'attachments', path))),
      'lost attachments',
    ).toEqual([]);

    const [note, receipts] = ['MEMORY.md', 'events.jsonl'].map((name) => read(join(root, 'memory', name)));
    const promoted = receipts.split('\n').flatMap((line) => (line ? JSON.parse(line).summary : []));
    const forgotten = [...this.words.remembered].filter(
      (word) => !note.includes(word) || !promoted.includes(word),
    );
    expect(forgotten, 'lost memory').toEqual([]);

    const holds = (files, chat) => files.some(({ id }) => id === chat);
    const misplaced = [...this.places].filter(
      ([chat, place]) => place !== 'either' && (place === 'chats') !== holds(listed, chat),
    );
    expect(misplaced, 'deletes and restores that did not last').toEqual([]);
    for (const word of this.words.erased) expect(this.user.filesHolding(word), 'erased text').toEqual([]);
    this.words.erased.clear();

    expect({ soundness, unreadable }).toEqual({ soundness: 'ok', unreadable: [] });
    const onDisk = listed.map(({ id, history }) => [id, history.map(({ content }) => content)]);
    expect(chats, 'the index against the files').toEqual(Object.fromEntries(onDisk));
    const searchable = wordsIn(listed);
    expect(found, 'search').toEqual(sought.filter((word) => searchable.has(word)));
  }
}
