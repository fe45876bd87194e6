// What quick-ask shows each time that it opens, and the ways out of it and back.

import { create } from 'zustand';
import { CHAT_ID } from '#shared/chat/id';
import type { Offer } from '#shared/ipc/desktop';
import { call, on } from '../../state/api';
import { addProblem, draftOf, isSending, isStarted, setDraft, takeDraft } from '../../state/drafts';
import { closeDialog, focusComposer } from '../../state/layout';
import { isReplying } from '../../state/live-replies';
import { openChat, openChatNow, openDraftOwner, useOpened } from '../../state/open-chat';
import { TAKEN_NAMES } from '../../state/saved-prompts';

/** Whoever is back sooner than this has most likely not finished. */
const LINGER_MS = 5 * 60_000;
const LAST_KEY = 'quick-ask-chat';

/** `offers` are in memory alone until one is taken. `last` is the id of the latest saved chat shown here. */
export const useQuickAsk = create<{ offers: Offer[]; last?: string }>(() => ({ offers: [] }));

/** Makes an offer an attachment of the draft, which is the only way for it to be sent. */
export function takeOffer(offer: Offer): void {
  const owner = openDraftOwner();
  const { files } = draftOf(owner);
  const { source, text } = offer;
  const file = {
    name: TAKEN_NAMES[source],
    media_type: 'text/plain',
    text,
    bytes: new TextEncoder().encode(text),
  };
  if (!files.some((each) => each.text === text)) setDraft(owner, { files: [...files, file] });
  focusComposer();
}

export async function backToLast(): Promise<void> {
  const { last } = useQuickAsk.getState();
  if (last) await openChat({ chat: last });
}

export async function continueInMainWindow(): Promise<void> {
  const { view, startsTemporary } = openChatNow();
  const owner = openDraftOwner();
  if (isSending(owner)) return addProblem(owner.key, 'Wait until the prompt has been sent.');
  // A saved chat's draft is on disk, where both windows find it.
  const draft = view && !owner.isTemporary ? undefined : takeDraft(owner);
  await call('quickAsk.continue', { chat: view?.head.id, temporary: startsTemporary, draft });
  await openChat({});
}

/** A new question, unless the last one is recent, unfinished, or temporary and so in no list. */
function open({ awayMs }: { awayMs: number }): void {
  const owner = openDraftOwner();
  const isUnfinished = isStarted(draftOf(owner)) || isSending(owner) || isReplying(owner.key);
  useQuickAsk.setState({ offers: [] });
  closeDialog();
  if (isUnfinished || owner.isTemporary || (openChatNow().view && awayMs < LINGER_MS)) focusComposer();
  else void openChat({});
}

function rememberChat(): void {
  const { key, isTemporary } = openDraftOwner();
  if (isTemporary || !CHAT_ID.test(key)) return;
  localStorage.setItem(LAST_KEY, key);
  useQuickAsk.setState({ last: key });
}

/** Until the returned function is called. */
export function followQuickAsk(): () => void {
  useQuickAsk.setState({ last: localStorage.getItem(LAST_KEY) ?? undefined });
  const stops = [
    on('quickAsk.shown', open),
    on('quickAsk.offered', (offers) => useQuickAsk.setState({ offers })),
    useOpened.subscribe(rememberChat),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}

/** Keeps the window as high as its one line has grown, or at its full height for a chat or a dialog. */
export function fitWindowTo(main: HTMLElement): () => void {
  let told: number | undefined = 0;
  function fit(): void {
    const needsRoom = !('line' in main.dataset) || document.querySelector('body > :not(#root) .popup');
    const height = needsRoom ? undefined : Math.ceil(main.getBoundingClientRect().height);
    if (height !== told) void call('quickAsk.fit', { height });
    told = height;
  }
  const [sizes, changes] = [new ResizeObserver(fit), new MutationObserver(fit)];
  sizes.observe(main);
  changes.observe(document.body, { childList: true, subtree: true });
  return () => {
    sizes.disconnect();
    changes.disconnect();
  };
}
