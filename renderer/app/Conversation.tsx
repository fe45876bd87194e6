import type { ReactElement, ReactNode } from 'react';
import { useEffect } from 'react';
import { Composer } from '../features/composer/Composer';
import { ContextPanel } from '../features/context/ContextPanel';
import { FocusSlider } from '../features/focus/FocusSlider';
import { NewChatProject } from '../features/projects/ProjectsSection';
import { useLayout } from '../state/layout';
import { ChatScope, useChat, useChatState } from '../state/open-chat';
import { Contained } from '../ui/Contained';
import { lazy } from '../ui/on-first-use';
import { Problem } from '../ui/Problem';
import { TemporaryWelcome } from './Welcome';

// The Markdown renderer is most of the page's code, and the first paint does not need it.
const Transcript = lazy(() => import('../features/transcript/Transcript'));
// The page is also idle while it waits for its list, so idleness alone would come too soon.
const preloadTranscript = (): void => void setTimeout(() => requestIdleCallback(Transcript.preload), 500);

interface ConversationProps {
  whenEmpty: ReactNode;
  /** The user wants to connect a provider. */
  onSetUp(): void;
}

/** The open chat and its composer: the same in the main window and in quick-ask. */
export function Conversation({ whenEmpty, onSetUp }: ConversationProps): ReactElement {
  const state = useChatState();
  const visit = useChat((chat) => chat.visit);
  useEffect(preloadTranscript, []);
  const hasMessages = useChat(({ view }) => Boolean(view?.outline.messages.length));
  const startsTemporary = useChat((chat) => chat.startsTemporary);
  const unreadable = useChat((chat) => chat.unreadable);
  const isArriving = useLayout(({ arrivals }) => arrivals > 0);
  // There is no message box until it is clear whose it would be.
  if (isArriving) return <div aria-busy className="flex-1" />;
  const empty = startsTemporary ? <TemporaryWelcome /> : whenEmpty;
  return (
    <>
      <Problem text={unreadable} className="border-b px-5 py-2" />
      <div className="relative min-h-0 flex-1 line:hidden">
        {hasMessages ? (
          <Contained key={visit}>
            <ChatScope value={state}>
              <Transcript />
            </ChatScope>
          </Contained>
        ) : (
          empty
        )}
      </div>
      <div className="column pb-4 short:pb-2 line:max-w-none line:p-0!">
        <div
          id="composer"
          className="relative rounded-2xl border bg-raised shadow-xs has-[textarea:focus-visible]:border-idle line:border-0 line:shadow-none"
        >
          {hasMessages && <FocusSlider />}
          <NewChatProject />
          <ContextPanel />
          <Composer onSetUp={onSetUp} />
        </div>
      </div>
    </>
  );
}
