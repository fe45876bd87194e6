import { type ReactElement, useEffect } from 'react';
import { DropZone } from '../features/import/DropZone';
import { call, on } from '../state/api';
import { listenForCommands } from '../state/commands';
import { addProblem, draftOf, isSending, isStarted, takeDraft } from '../state/drafts';
import { focusComposer } from '../state/layout';
import { isReplying } from '../state/live-replies';
import { openChat, openChatNow, openDraftOwner, useChat } from '../state/open-chat';
import { Button } from '../ui/Button';
import { isKey, shortcutLabel } from '../ui/keys';
import { ACTIONS } from './actions';
import { Conversation } from './Conversation';

const CONTINUE_KEY = 'CmdOrCtrl+O';

async function continueInMainWindow(): Promise<void> {
  const { view, startsTemporary } = openChatNow();
  const owner = openDraftOwner();
  if (isSending(owner)) return addProblem(owner.key, 'Wait until the prompt has been sent.');
  // A saved chat's draft is on disk, where both windows find it.
  const draft = view && !owner.isTemporary ? undefined : takeDraft(owner);
  await call('quickAsk.continue', {
    chat: view?.head.id,
    temporary: startsTemporary,
    draft,
  });
  await openChat({});
}

/** Each opening is a new question, unless the last one is unfinished, or is temporary and so in no list. */
function startAfresh(): void {
  const owner = openDraftOwner();
  const isUnfinished = isStarted(draftOf(owner)) || isSending(owner) || isReplying(owner.key);
  if (isUnfinished || owner.isTemporary) focusComposer();
  else void openChat({});
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented) return;
  if (isKey(event, 'Escape')) void call('quickAsk.hide');
  if (isKey(event, CONTINUE_KEY)) void continueInMainWindow();
}

export function QuickAsk(): ReactElement {
  const title = useChat(({ view }) => view?.head.title);
  useEffect(() => listenForCommands(ACTIONS), []);
  useEffect(() => on('quickAsk.shown', startAfresh), []);
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <main className="flex h-full flex-col border">
      <header className="flex shrink-0 items-center gap-4 px-6 py-2.5 text-xs text-muted [app-region:drag]">
        <h1 className="flex-1 truncate font-semibold">{title ?? 'Quick ask'}</h1>
        <Button look="link" className="[app-region:no-drag]" onClick={continueInMainWindow}>
          Continue in the main window <span className="text-muted">{shortcutLabel(CONTINUE_KEY)}</span>
        </Button>
        <span>Esc hides</span>
      </header>
      <Conversation
        whenEmpty={
          <p className="grid h-full place-items-center text-muted">
            The answer appears here, and is saved with your other chats.
          </p>
        }
        onSetUp={() => call('quickAsk.continue', { command: 'settings' })}
      />
      <DropZone />
    </main>
  );
}
