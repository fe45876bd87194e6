import { isEqual } from 'es-toolkit';
import { create } from 'zustand';
import type { UserEdit } from '#shared/chat/edit';
import type { ChatSettings } from '#shared/chat/schema';
import type { ChatView, ShownMessage } from '#shared/chat/view';
import type { Destination } from '#shared/ipc/desktop';
import { fromJson } from '#shared/json';
import { errorMessage } from '#shared/text';
import { call, on } from '../api';
import { isQuickAsk } from '../app/window-kind';
import { addDraft, type DraftOwner, draftOf, isStarted, loadDraft, setDraft } from '../composer/drafts';
import { notify } from '../ui/Toasts';

const PAGE = 20;

/** A place for the transcript to go. */
export interface Target {
  message: string;
  /** To highlight there. */
  words?: string[];
}

/** The chat that this window shows. Without a `view` it is a new one, which has no file until its first prompt. */
export interface OpenChat {
  view?: ChatView;
  /** The pages that the transcript has asked for, by message id. */
  messages: ReadonlyMap<string, ShownMessage>;
  target?: Target;
  /** Why its file cannot be read for now. The window shows what it last had. */
  unreadable?: string;
  /** What a new chat will start with, as its draft has it. */
  newSettings: ChatSettings;
  /** The new chat will be a temporary one. */
  startsTemporary?: boolean;
  /** Where the user has put the focus, until the file says so too. */
  pendingFocus?: number;
  /** Counts the times that the user went somewhere. */
  visit: number;
}

export const useOpenChat = create<OpenChat>(() => ({ messages: new Map(), newSettings: {}, visit: 0 }));
const { getState, setState } = useOpenChat;

type Which = Pick<OpenChat, 'view' | 'startsTemporary'>;

/** Whether nothing about the open chat may be written to disk. */
export function isTemporary({ view, startsTemporary }: Which = getState()): boolean {
  return Boolean(view ? view.isTemporary : startsTemporary);
}

export function openDraftOwner(open: Which = getState()): DraftOwner {
  const newChat = open.startsTemporary ? 'temporary' : isQuickAsk ? 'quick-ask' : 'new';
  return { key: open.view?.head.id ?? newChat, isTemporary: isTemporary(open) };
}

export const useDraftKey = (): string => useOpenChat((open) => openDraftOwner(open).key);

/** The new chat that a window starts on, as it was left. Switches that had nothing typed under them are reset. */
export async function openFirstChat(): Promise<void> {
  const owner = openDraftOwner({});
  await loadDraft(owner);
  if (!isStarted(draftOf(owner))) setDraft(owner, { settings: {} });
  showNewSettings();
}

let latestOpening = 0;
let libraryChanges = 0;
let requestedPages = new Set<number>();

export async function openChat(
  { chat, settings, temporary, draft }: Destination,
  target?: Target,
): Promise<void> {
  const opening = ++latestOpening;
  const changesBefore = libraryChanges;
  if (chat && target) await revealBranch(chat, target.message);
  const view = chat ? await fetchView(chat) : undefined;
  if (chat && !view) throw new Error('That chat is no longer in the library.');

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
  if (draft) addDraft(owner, chat ? { ...draft, settings: {} } : draft);
  if (!chat && settings) setDraft(owner, { settings: { ...draftOf(owner).settings, ...settings } });
  if (opening !== latestOpening) return;
  requestedPages = new Set();
  const messages = new Map(page.map((message) => [message.id, message]));
  setState(
    ({ visit }) => ({
      view,
      messages,
      target,
      newSettings: draftOf(owner).settings,
      startsTemporary: temporary,
      visit: visit + 1,
    }),
    true,
  );
  // News of this chat, such as a quick reply, went unheeded while it was not yet the open one.
  if (libraryChanges !== changesBefore) void refreshOpenChat();
}

export async function fetchView(id: string): Promise<ChatView | undefined> {
  const json = await call('chat.view', { id });
  return json ? fromJson(json) : undefined;
}

async function revealBranch(id: string, message: string): Promise<void> {
  const isShown = (await call('chat.view', { id }))?.includes(`"id":${JSON.stringify(message)}`) ?? true;
  if (!isShown) await call('chat.edit', { id, edit: { type: 'show-branch', message } });
}

/** Makes sure that the text at a position is loaded, and current. */
export async function loadAround(position: number): Promise<void> {
  const id = getState().view?.head.id;
  const page = Math.floor(position / PAGE);
  if (!id || requestedPages.has(page)) return;
  requestedPages.add(page);
  const loaded = await call('chat.messages', { id, start: page * PAGE, end: (page + 1) * PAGE });
  if (getState().view?.head.id === id) remember(loaded);
}

/** An unchanged message keeps its identity, so it is not drawn again. */
export function remember(loaded: ShownMessage[]): void {
  const { messages } = getState();
  const changed = loaded.filter((message) => !isEqual(messages.get(message.id), message));
  if (changed.length > 0)
    setState({ messages: new Map([...messages, ...changed.map((each) => [each.id, each] as const)]) });
}

export async function refreshOpenChat(): Promise<void> {
  const id = getState().view?.head.id;
  if (!id) return;
  const view = await fetchView(id);
  const unreadable = view ? undefined : await whyUnreadable(id);
  if (getState().view?.head.id !== id) return;
  requestedPages = new Set();
  if (view || unreadable) setState({ ...(view && { view }), unreadable });
  else await openChat({});
}

/** A file with a typo in it is out of the index, like one that was deleted, but it will be back. */
async function whyUnreadable(id: string): Promise<string | undefined> {
  const file = (await call('library.unreadable')).find(({ path }) => path.includes(id));
  return file && `${file.path} cannot be read. The chat goes on once that is mended. ${file.problem}`;
}

export async function editOpenChat(edit: UserEdit): Promise<void> {
  const id = getState().view?.head.id;
  if (id) await call('chat.edit', { id, edit });
}

export async function changeSettings(settings: ChatSettings): Promise<void> {
  if (getState().view) return editOpenChat({ type: 'settings', settings });
  setNewSettings(openDraftOwner(), { ...getState().newSettings, ...settings });
}

export function setNewSettings(owner: DraftOwner, settings: ChatSettings): void {
  setDraft(owner, { settings });
  showNewSettings();
}

const showNewSettings = (): void => setState({ newSettings: draftOf(openDraftOwner()).settings });

on('library.changed', ({ ids }) => {
  libraryChanges++;
  if (!ids || ids.includes(getState().view?.head.id ?? '')) void refreshOpenChat();
});
