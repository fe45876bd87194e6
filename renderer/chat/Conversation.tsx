import type { ReactElement, ReactNode } from 'react';
import { useLayout } from '../app/layout';
import { Composer } from '../composer/Composer';
import { ContextPanel } from '../context/ContextPanel';
import { FocusSlider } from '../focus/FocusSlider';
import { Contained } from '../ui/Contained';
import { lazy } from '../ui/on-first-use';
import { Problem } from '../ui/Problem';
import { useOpenChat } from './open-chat';
import { TemporaryWelcome } from './TemporaryWelcome';

// The Markdown renderer is most of the page's code, and the first paint does not need it.
const Transcript = lazy(() => import('../transcript/Transcript'));
// The page is also idle while it waits for its list, so idleness alone would come too soon.
setTimeout(() => requestIdleCallback(Transcript.preload), 500);

interface ConversationProps {
  whenEmpty: ReactNode;
  /** The user wants to connect a provider. */
  onSetUp(): void;
}

/** The open chat and its composer: the same in the main window and in quick-ask. */
export function Conversation({ whenEmpty, onSetUp }: ConversationProps): ReactElement {
  const visit = useOpenChat((chat) => chat.visit);
  const hasMessages = useOpenChat(({ view }) => Boolean(view?.outline.messages.length));
  const startsTemporary = useOpenChat((chat) => chat.startsTemporary);
  const unreadable = useOpenChat((chat) => chat.unreadable);
  const isArriving = useLayout(({ arrivals }) => arrivals > 0);
  // There is no message box until it is clear whose it would be.
  if (isArriving) return <div aria-busy className="flex-1" />;
  const empty = startsTemporary ? <TemporaryWelcome /> : whenEmpty;
  return (
    <>
      <Problem text={unreadable} className="border-b px-5 py-2" />
      <div className="relative min-h-0 flex-1">
        {hasMessages ? (
          <Contained key={visit}>
            <Transcript />
          </Contained>
        ) : (
          empty
        )}
      </div>
      <div className="column pb-4 short:pb-2">
        <div
          id="composer"
          className="relative rounded-2xl border bg-raised shadow-xs has-[textarea:focus-visible]:border-idle"
        >
          {hasMessages && <FocusSlider />}
          <ContextPanel />
          <Composer onSetUp={onSetUp} />
        </div>
      </div>
    </>
  );
}
