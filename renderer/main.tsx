import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { followEverything } from './app/follow';
import { QuickAsk } from './app/QuickAsk';
import { call, on } from './state/api';
import { countArrivals, isQuickAsk } from './state/layout';
import { catchUpOnReplies } from './state/live-replies';
import { openFirstChat } from './state/open-chat';
import { Contained } from './ui/Contained';
import { ignoreStrayInput } from './ui/stray-input';
import { notify, notifyFailure, Toasts } from './ui/Toasts';

// No failure is silent: whatever a handler does not show in place is shown here.
window.addEventListener('unhandledrejection', ({ reason }) => notifyFailure(reason));
on('notice', (text) => notify(text, { isError: true }));

async function start(): Promise<void> {
  try {
    await openFirstChat();
  } finally {
    await call('window.ready');
    countArrivals(-1);
  }
  await catchUpOnReplies();
}

ignoreStrayInput();
followEverything();
if (isQuickAsk) document.title = 'Quick ask';

createRoot(document.getElementById('root') as HTMLElement).render(
  <>
    <Contained>{isQuickAsk ? <QuickAsk /> : <App />}</Contained>
    <Toasts onReady={start} />
  </>,
);
