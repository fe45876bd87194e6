import { isEqual } from 'es-toolkit';
import { createContext, use } from 'react';
import { create, createStore, type StoreApi, useStore } from 'zustand';
import { coded, errorMessage } from '#shared/base/errors';
import { fromJson } from '#shared/base/json';
import type { ChatSettings } from '#shared/chat/schema';
import type { UserEdit } from '#shared/chat-edit';
import type { ChatView, ShownMessage } from '#shared/chat-view';
import type { Destination } from '#shared/ipc/desktop';
import { leaveErrorsBehind, notify } from '../ui/Toasts';
import { call, on } from './api';
import { addDraft, type DraftOwner, draftOf, isStarted, loadDraft, setDraft } from './drafts';
import { isQuickAsk } from './layout';
import type { Page } from './navigation';

const PAGE = 20;

/** A place for the transcript to go. */
export interface Target {
  message: string;
  /** To highlight there. */
  words?: string[];
}

/** A chat as this window shows it. Without a `view` it is a new one, which has no file until its first prompt. */
export interface OpenChat {
  view?: ChatView;
  /** The pages that the transcript has asked for, by message id. */
  messages: ReadonlyMap<string, ShownMessage>;
  /** The numbers of those that are current. */
  pages: Set<number>;
  target?: Target;
  /** Why its file cannot be read for now. The window shows what it last had. */
  unreadable?: string;
  /** What a new chat will start with, as its draft has it. */
  newSettings: ChatSettings;
  newProject?: string;
  /** The new chat will be a temporary one. */
  startsTemporary?: boolean;
  /** Where the user has put the focus, until the file says so too. */
  pendingFocus?: number;
  /** Counts the times that the user went somewhere. */
  visit: number;
}

export type ChatState = StoreApi<OpenChat>;

/** The chats on show, by draft key. Each follows the library by itself. */
const shown = new Map<string, ChatState>();

/** The one that the composer, the header and the commands are about, and any page that is shown over it. */
export const useOpened = create<{ chat: ChatState; page?: Page }>(() => ({
  chat: createStore<OpenChat>(() => ({ messages: new Map(), pages: new Set(), newSettings: {}, visit: 0 })),
}));
export const opened = (): ChatState => useOpened.getState().chat;
export const openChatNow = (): OpenChat => opened().getState();
export const shownChat = (id: string): ChatState | undefined => shown.get(id);

/** Ties the components inside to one chat, which need not be the open one. */
export const ChatScope = createContext<ChatState | undefined>(undefined);

export function useChatState(): ChatState {
  const open = useOpened(({ chat }) => chat);
  return use(ChatScope) ?? open;
}

export const useChat = <Part>(select: (chat: OpenChat) => Part): Part => useStore(useChatState(), select);

type Which = Pick<OpenChat, 'view' | 'startsTemporary'>;

/** Whether nothing about the open chat may be written to disk. */
export function isTemporary({ view, startsTemporary }: Which = openChatNow()): boolean {
  return Boolean(view ? view.isTemporary : startsTemporary);
}

export function openDraftOwner(open: Which = openChatNow()): DraftOwner {
  const newChat = open.startsTemporary ? 'temporary' : isQuickAsk ? 'quick-ask' : 'new';
  return { key: open.view?.head.id ?? newChat, isTemporary: isTemporary(open) };
}

export const useDraftKey = (): string => useChat((open) => openDraftOwner(open).key);

/** The new chat that a window starts on, as it was left. Switches that had nothing typed under them are reset. */
export async function openFirstChat(): Promise<void> {
  const owner = openDraftOwner({});
  await loadDraft(owner);
  if (!isStarted(draftOf(owner))) setDraft(owner, { settings: {}, project: '' });
  opened().setState({ newProject: draftOf(owner).project || undefined });
  showNewSettings();
}

let latestOpening = 0;
let libraryChanges = 0;

export async function openChat(
  destination: Destination & { page?: Page },
  target: Target | undefined = destination.message ? { message: destination.message, words: [] } : undefined,
): Promise<void> {
  const opening = ++latestOpening;
  leaveErrorsBehind();
  const changesBefore = libraryChanges;
  const { page, project = page?.name === 'project' ? page.param : undefined } = destination;
  const chat = await fetchChat({ ...destination, project }, target);
  if (opening !== latestOpening) return;
  const left = openChatNow();
  shown.delete(openDraftOwner(left).key);
  chat.setState({ visit: left.visit + 1 });
  show(chat);
  useOpened.setState({ chat, page: destination.page });
  // News of this chat, such as a quick reply, went unheeded while it was not yet on show.
  if (libraryChanges !== changesBefore) void refreshChat(chat);
}

/** From now on it follows the library. */
export function show(chat: ChatState): void {
  shown.set(openDraftOwner(chat.getState()).key, chat);
}

export async function fetchChat(
  { chat, settings, project, temporary, draft }: Destination,
  target?: Target,
): Promise<ChatState> {
  if (chat && target) await revealBranch(chat, target.message);
  const view = chat ? await fetchView(chat) : undefined;
  if (chat && !view) throw coded('chatGone');

  // The first screenful comes with the outline, so the transcript opens in place and does not shift.
  const entries = view?.outline.messages ?? [];
  const at = target ? entries.findIndex(({ id }) => id === target.message) : entries.length;
  const owner = openDraftOwner({ view, startsTemporary: temporary });
  const [page] = chat
    ? await Promise.all([
        call('chat.messages', { id: chat, start: Math.max(0, at - PAGE), end: at + PAGE }),
        loadDraft(owner).catch((error) =>
          notify(`The draft was not read. ${errorMessage(error)}`, { isError: true }),
        ),
      ])
    : [[]];
  const typedFor = [draft, draftOf(owner)].find((each) => each?.project && isStarted(each))?.project;
  const newProject = chat ? undefined : (project ?? typedFor);
  if (!chat) setDraft(owner, { project: newProject ?? '' });
  if (draft) addDraft(owner, chat ? { ...draft, settings: {} } : draft);
  if (!chat && settings) setDraft(owner, { settings: { ...draftOf(owner).settings, ...settings } });
  const messages = new Map(page.map((message) => [message.id, message]));
  const newSettings = draftOf(owner).settings;
  return createStore<OpenChat>(() => ({
    view,
    messages,
    pages: new Set(),
    target,
    newSettings,
    newProject,
    startsTemporary: temporary,
    visit: 0,
  }));
}

export async function fetchView(id: string): Promise<ChatView | undefined> {
  const json = await call('chat.view', { id });
  return json ? fromJson(json) : undefined;
}

async function revealBranch(id: string, message: string): Promise<void> {
  const isShown = (await fetchView(id))?.outline.messages.some((entry) => entry.id === message) ?? true;
  if (!isShown) await call('chat.edit', { id, edit: { type: 'show-branch', message } });
}

/** Makes sure that the text at a position is loaded, and current. */
export async function loadAround(chat: ChatState, position: number): Promise<void> {
  const { view, pages } = chat.getState();
  const page = Math.floor(position / PAGE);
  if (!view || pages.has(page)) return;
  pages.add(page);
  remember(
    chat,
    await call('chat.messages', { id: view.head.id, start: page * PAGE, end: (page + 1) * PAGE }),
  );
}

/** An unchanged message keeps its identity, so it is not drawn again. */
export function remember(chat: ChatState, loaded: ShownMessage[]): void {
  const { messages } = chat.getState();
  const changed = loaded.filter((message) => !isEqual(messages.get(message.id), message));
  if (changed.length > 0)
    chat.setState({ messages: new Map([...messages, ...changed.map((each) => [each.id, each] as const)]) });
}

export async function refreshChat(chat = opened()): Promise<void> {
  const id = chat.getState().view?.head.id;
  if (!id) return;
  const view = await fetchView(id);
  const unreadable = view ? undefined : await whyUnreadable(id);
  if (view || unreadable) chat.setState({ ...(view && { view }), unreadable, pages: new Set() });
  else if (chat === opened()) await openChat({});
}

/** A file with a typo in it is out of the index, like one that was deleted, but it will be back. */
async function whyUnreadable(id: string): Promise<string | undefined> {
  const file = (await call('library.unreadable')).find(({ path }) => path.includes(id));
  return file && `${file.path} cannot be read. The chat goes on once that is mended. ${file.problem}`;
}

export async function editChat(edit: UserEdit, chat = opened()): Promise<void> {
  const id = chat.getState().view?.head.id;
  if (id) await call('chat.edit', { id, edit });
}

export async function changeSettings(settings: ChatSettings): Promise<void> {
  if (openChatNow().view) return editChat({ type: 'settings', settings });
  setNewSettings(openDraftOwner(), { ...openChatNow().newSettings, ...settings });
}

export function setNewSettings(owner: DraftOwner, settings: ChatSettings): void {
  setDraft(owner, { settings });
  showNewSettings();
}

/** The one that the chat is in, or will start in. */
export const projectOf = ({ view, newProject }: OpenChat = openChatNow()): string | undefined =>
  (view ? view.head.project : newProject) || undefined;

export function setNewProject(project?: string): void {
  setDraft(openDraftOwner(), { project: project ?? '' });
  opened().setState({ newProject: project });
}

const showNewSettings = (): void => opened().setState({ newSettings: draftOf(openDraftOwner()).settings });

export function followChats(): void {
  on('library.changed', (change) => {
    libraryChanges++;
    for (const [id, chat] of shown)
      if (change.type === 'everything' || (change.type === 'chats' && change.ids.includes(id)))
        void refreshChat(chat);
  });
}
