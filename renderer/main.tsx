import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { followEverything } from './app/follow';
import { QuickAsk } from './app/QuickAsk';
import { useAsking } from './state/answer';
import { call, on } from './state/api';
import { countArrivals, isQuickAsk } from './state/layout';
import { catchUpOnReplies } from './state/live-replies';
import { openFirstChat } from './state/open-chat';
import { Contained } from './ui/Contained';
import { lazy } from './ui/on-first-use';
import { ignoreStrayInput } from './ui/stray-input';
import { notify, notifyFailure, Toasts } from './ui/Toasts';

// No failure is silent: whatever a handler does not show in place is shown here.
window.addEventListener('unhandledrejection', ({ reason }) => notifyFailure(reason));
on('notice', (text) => notify(text, { isError: true, stays: true }));

async function start(): Promise<void> {
  try {
    await openFirstChat();
  } finally {
    await call('window.ready');
    countArrivals(-1);
  }
  await catchUpOnReplies();
}

const AnswerDialog = lazy(() => import('./features/ask/AnswerDialog'));

/** Either window can ask the history, whatever it is showing. */
function Asking(): ReactNode {
  const { question } = useAsking();
  return question !== undefined && <AnswerDialog asked={question} />;
}

ignoreStrayInput();
followEverything();
if (isQuickAsk) document.title = 'Quick ask';

createRoot(document.getElementById('root') as HTMLElement).render(
  <>
    <Contained>
      {isQuickAsk ? <QuickAsk /> : <App />}
      <Asking />
    </Contained>
    <Toasts onReady={start} />
  </>,
);
