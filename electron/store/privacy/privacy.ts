import { join } from 'node:path';
import { memoize, once, uniq } from 'es-toolkit';
import { fromJson } from '#shared/base/json';
import type { ChatHead } from '#shared/chat/schema';
import { type MemoryChat, projectKey } from '#shared/memory';
import { stampOf } from '../../system/files';
import { descents } from '../index/links';
import type { Marks } from '../index/list';
import { listMarks, projectSpellings } from '../index/list';
import { readChatFile } from '../library/chat-file';
import { readDeletedRecord } from '../library/deleted';
import type { Library } from '../library/library';
import { trashPath } from '../library/trash-files';
import { unreadableChats } from '../library/unreadable';
import { markedProjects, projectsVersion } from '../notes/private-projects';
import { projectRecords } from '../notes/project-records';

export interface Privacy {
  /** Under every spelling that a chat uses, as a search filter needs them. */
  projects(): string[];
  /** The forks and summaries that are private only because of the chat that they were made from. */
  heirs: Set<string>;
  covers(item: Marks): boolean;
  /** False for a chat that is not in the library. */
  coversChat(id: string): boolean;
}

const known = new WeakMap<object, { version: string; privacy: Privacy }>();

/** What is private, by its own mark, its project's or its origin's. Throws if that cannot be known. */
export function privacyOf(library: Library): Privacy {
  const { index, root } = library;
  // Working it out reads every chat's row, which would cost more than a search does.
  const records = projectRecords(library);
  const version = `${index.version()} ${projectsVersion(library)} ${records.version} ${stampOf(join(root, 'deleted'))}`;
  const last = known.get(index);
  if (last?.version === version) return last.privacy;

  const marked = markedProjects(library);
  // A mark under any of a project's names counts, as when one computer made it while another renamed it.
  const keyOf = memoize((name: string) => projectKey(records.currentName(name)));
  const keys = new Set([...marked.values()].map((name) => keyOf(name)));
  const isMarked = (item: Marks): boolean =>
    !!item.private || (!!item.project && keys.has(keyOf(item.project)));
  const inUse = (): string[] => (marked.size > 0 ? projectSpellings(index).map(({ name }) => name) : []);
  const heirs = heirsOf(library, isMarked);
  const privacy: Privacy = {
    projects: once(() => uniq([...marked.values(), ...inUse().filter((project) => isMarked({ project }))])),
    heirs,
    covers: (item) => isMarked(item) || heirs.has(item.id ?? ''),
    coversChat: (id) => privacy.covers(marksOf(library, id) ?? {}),
  };
  known.set(index, { version, privacy });
  return privacy;
}

function heirsOf(library: Library, isMarked: (item: Marks) => boolean): Set<string> {
  const { root, index } = library;
  const unreadable = once(() => unreadableChats(library));
  const isPrivate = (id: string): boolean => {
    const marks = marksOf(library, id);
    if (marks) return isMarked(marks);
    // The first release's records do not say, and a damaged one cannot.
    const record = readDeletedRecord({ root }, id);
    if (record?.private || record?.time === '') return true;
    const trashed = readChatFile({ root }, trashPath(id));
    return trashed ? !trashed.chat || isMarked(trashed.chat) : unreadable().has(id);
  };
  const children = Map.groupBy(descents(index), ({ origin }) => origin);
  // A set is walked as it grows, and ends a circle made by hand.
  const found = new Set([...children.keys()].filter(isPrivate));
  for (const origin of found) for (const { id } of children.get(origin) ?? []) found.add(id);
  return new Set([...found].filter((id) => !isMarked(marksOf(library, id) ?? { private: true })));
}

/** Undefined for a chat that is not in the library. */
export function marksOf({ index }: Library, id: string): Marks | undefined {
  return index.get<Marks>('SELECT id, private, project FROM chats WHERE id = ?', id);
}

export const privateProjects = (library: Library): string[] => privacyOf(library).projects();

export function privateIds(library: Library): string[] {
  return listMarks(library.index)
    .filter(privacyOf(library).covers)
    .map(({ id }) => id);
}

export function isPrivateChat(library: Library, id: string): boolean {
  return privacyOf(library).coversChat(id);
}

/** Why a chat may write no memory, in words for the user. Undefined if it may. */
export function whyNoWriting(library: Library, chat: MemoryChat): string | undefined {
  if (chat.isTemporary) return 'A temporary chat writes no memory.';
  if (chat.settings?.memory === false) return 'Memory is off in this chat, so it writes none.';
  if (privacyOf(library).covers({ project: chat.project }))
    return `The project “${chat.project}” is private, so its chats write no memory.`;
  if (chat.private || isPrivateChat(library, chat.id ?? ''))
    return 'This chat is private, so it writes no memory.';
}

/** The same for a chat in the library, by its id. */
export function whyNoWritingIn(library: Library, id: string): string | undefined {
  const head = headOf(library, id);
  return head ? whyNoWriting(library, head) : 'Only a saved chat can write memory.';
}

/** The head of a chat that may write memory. Otherwise it throws the reason. */
export function writingChat(library: Library, id: string): ChatHead {
  const head = headOf(library, id);
  if (!head || whyNoWriting(library, head)) throw new Error(whyNoWritingIn(library, id));
  return head;
}

export function headOf({ index }: Library, id: string): ChatHead | undefined {
  const view = index.view(id);
  return view ? fromJson(view).head : undefined;
}
