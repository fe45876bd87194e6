// Who may see what. The user sees everything; every other way out of the library asks here.

import { attempt, once } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { type Excerpt, sourceOf, withoutExcerpts } from '#shared/chat/excerpts';
import type { Chat, Message } from '#shared/chat/schema';
import { titleFrom } from '#shared/chat/title';
import { activePath } from '#shared/chat/tree';
import { excludedIn, isQuotation, isTitleExcluded, withoutQuotation } from '#shared/chat/withheld';
import type { ShownMessage } from '#shared/chat-view';
import { isSameProject } from '#shared/memory';
import type { SearchFilter } from '#shared/search';
import { descents, excludedPassages, holdsExcluded } from '../index/links';
import type { Marks } from '../index/list';
import { searchableText } from '../index/passages';
import { loadChat } from '../library/index-files';
import type { Library } from '../library/library';
import { projectRecords } from '../notes/project-records';
import { headOf, marksOf, privacyOf } from './privacy';
import { sourcesOf } from './quotations';

/**
 * |                                      | Private | Excluded          | Quoted                     | Secrets  |
 * | `provider`, of the chat itself       | Yes     | By `buildContext` | While agents see its source | Yes      |
 * | `page`: an export that the user chose | Yes     | Yes               | No                         | Yes      |
 * | `hand-over`, which the user copies   | Yes     | No                | No                         | Redacted |
 * | `agent`, and another chat's model    | No      | No                | No                         | Redacted |
 *
 * None gets what a coding agent did, except `page-with-actions`. An agent that asks gets it as part of the text.
 */
export type Audience = 'provider' | 'page' | 'page-with-actions' | 'hand-over' | 'agent';

/** More of a prompt than any title is made from. */
const OPENING = 4000;

/**
 * A chat as an audience may see it. A message that is withheld keeps its place and loses its words.
 * Finding secrets is slow, so for the last two `withoutSecrets` follows, on just the part that is handed out.
 */
export function seenBy(library: Library, audience: 'agent', chat: Chat, only?: string): Chat | undefined;
export function seenBy(
  library: Library,
  audience: 'page' | 'page-with-actions' | 'hand-over',
  chat: Chat,
): Chat;
export function seenBy<Part extends Pick<Chat, 'messages'>>(
  library: Library,
  audience: 'provider',
  part: Part,
): Part;
export function seenBy(library: Library, audience: Audience, chat: Chat, only?: string): Chat | undefined {
  if (audience === 'agent' && !visibilityOf(library, only).shows(chat)) return undefined;
  const isWithheld = (message: Message): boolean =>
    isQuotation(message) && !(audience === 'provider' && attempt(() => isStillShared(library, message))[1]);
  const isLeftOut = (file: Excerpt): boolean =>
    !file.excerpt.erased && !(audience === 'provider' && attempt(() => maySend(library, file))[1]);
  const said =
    audience === 'page-with-actions' ? chat.messages : chat.messages.map(({ actions, ...rest }) => rest);
  const messages = said.map((each) =>
    isWithheld(each) ? withoutQuotation(each) : withoutExcerpts(each, isLeftOut),
  );
  return audience === 'agent' || audience === 'hand-over'
    ? withoutExcluded({ ...chat, messages })
    : { ...chat, messages };
}

function isStillShared(library: Library, quotation: Message): boolean {
  const { shows, showsId } = visibilityOf(library);
  const ids = sourcesOf(library, quotation).map((start) => library.index.idsStartingWith(start)[0]);
  // A brief holds a project's note.
  const project = /^## Project: (.*)/m.exec(quotation.content)?.[1];
  return ids.every((id) => id && showsId(id)) && shows({ project });
}

/** The user may choose a private chat's passage by hand. It is then sent for as long as that chat is there. */
function maySend(library: Library, file: Excerpt): boolean {
  const id = sourceOf(file)?.chat ?? '';
  return file.excerpt.private ? library.index.has(id) : visibilityOf(library).showsId(id);
}

function withoutExcluded(chat: Chat): Chat {
  const excluded = excludedIn(chat);
  const messages = chat.messages.map((message) => {
    const { id, parent, role } = message;
    return excluded.has(id) ? { id, parent, role, content: '', excluded: true } : message;
  });
  const seen = { ...chat, messages, summaries: undefined };
  if (!isTitleExcluded(chat, excluded)) return seen;
  const prompt = activePath(seen).find(({ role, content }) => role === 'user' && content);
  return { ...seen, title: titleFrom(prompt?.content ?? '') };
}

const redaction = once(() => import('../../system/redaction/redact'));

export async function withoutSecrets(text: string): Promise<string> {
  return (await redaction()).redact(text);
}

/** A title is a prompt on one line and cut short, where a secret may no longer look like one. The prompt tells. */
export async function titleWithoutSecrets({
  title,
  messages,
}: {
  title: string;
  messages: ShownMessage[];
}): Promise<string> {
  const { REDACTED, redact, secretRanges } = await redaction();
  const prompts = messages.flatMap(({ role, content }) =>
    role === 'user' && content ? content.trimStart().slice(0, OPENING) : [],
  );
  const source = prompts.find((each) => titleFrom(each) === title);
  if (source) return redact(titleFrom(await redact(source)));
  const [prompt = ''] = prompts;
  const secrets = (await secretRanges(prompt)).map((range) => prompt.slice(...range));
  return redact(secrets.reduce((text, secret) => text.replaceAll(secret, REDACTED), title));
}

/** The words of a message that an agent gets. As in search, reasoning and the arguments of calls are left out. */
export const wordsOf = (message: Message): Promise<string> => withoutSecrets(searchableText(message));

/** Which chats, notes and lines an agent may know of. */
export interface Visibility {
  /** Keeps a search to those, and to what they may see of each. */
  filter(): SearchFilter;
  shows(item: Marks): boolean;
  /** False for a chat that is gone, which may have been private. */
  showsId(id: string): boolean;
}

const outdated = new WeakMap<object, string[]>();

/** Nothing private and, given a project, nothing outside it. Throws if what is private cannot be known. */
export function visibilityOf(library: Library, only?: string): Visibility {
  const privacy = privacyOf(library);
  const summaries = outdated.get(privacy) ?? summariesOfExcluded(library);
  outdated.set(privacy, summaries);
  const { currentName } = projectRecords(library);
  const shows = (item: Marks): boolean =>
    !privacy.covers(item) &&
    !summaries.includes(item.id ?? '') &&
    (!only || (!!item.project && isSameProject(currentName(item.project), currentName(only))));
  return {
    // Any note may hold a line that a model wrote. The brief has what the user did.
    filter: () => ({
      notes: 'none',
      privateProjects: privacy.projects(),
      hidden: { chats: [...privacy.heirs, ...summaries], passages: excludedPassages(library.index) },
    }),
    shows,
    showsId: (id) => shows(marksOf(library, id) ?? { private: true }),
  };
}

/** The summaries that cover an exchange which has been excluded since, and whatever was made from those. */
function summariesOfExcluded(library: Library): string[] {
  const all = descents(library.index);
  const found = new Set<string>();
  for (const { id, origin } of all.filter((each) => holdsExcluded(library.index, each.origin))) {
    const head = headOf(library, id);
    if (head?.summary_of !== origin) continue;
    const [, source] = attempt(() => loadChat(library, origin)?.chat);
    const excluded = source && excludedIn(source);
    // The first release did not record what a summary covers.
    if (!excluded || (head.summary_covers?.some((message) => excluded.has(message)) ?? true)) found.add(id);
  }
  for (const each of found) for (const { id, origin } of all) if (origin === each) found.add(id);
  return [...found];
}

/** The project that a call is about. A server that is confined to one refuses any other. */
export function projectWithin(library: Library, given?: string, named?: string): string | undefined {
  const [confinedTo, asked] = [given, named].map((name) => name && projectRecords(library).currentName(name));
  if (confinedTo && asked && !isSameProject(asked, confinedTo)) throw coded('outsideProject', { confinedTo });
  return confinedTo || asked || undefined;
}
