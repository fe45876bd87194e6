import { createRoot } from 'react-dom/client';
import { errorMessage } from '#shared/text';
import { call, on } from './api';
import { App } from './app/App';
import { isQuickAsk } from './app/window-kind';
import { catchUpOnReplies } from './chat/live-replies';
import './organise/news';
import { countArrivals } from './app/layout';
import { openFirstChat } from './chat/open-chat';
import { QuickAsk } from './quick-ask/QuickAsk';
import { Contained } from './ui/Contained';
import { ignoreStrayInput } from './ui/stray-input';
import { notify, Toasts } from './ui/Toasts';

// No failure is silent: whatever a handler does not show in place is shown here.
window.addEventListener('unhandledrejection', ({ reason }) =>
  notify(errorMessage(reason), { isError: true }),
);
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
if (isQuickAsk) document.title = 'Quick ask';

createRoot(document.getElementById('root') as HTMLElement).render(
  <>
    <Contained>{isQuickAsk ? <QuickAsk /> : <App />}</Contained>
    <Toasts onReady={start} />
  </>,
);
