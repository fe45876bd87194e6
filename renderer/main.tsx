import { createRoot } from 'react-dom/client';
import { errorMessage } from '#shared/text';
import { call, on } from './api';
import { App } from './app/App';
import { isQuickAsk } from './app/window-kind';
import { catchUpOnReplies } from './chat/live-replies';
import './organise/news';
import { QuickAsk } from './quick-ask/QuickAsk';
import { Contained } from './ui/Contained';
import { notify, Toasts } from './ui/Toasts';

// No failure is silent: whatever a handler does not show in place is shown here.
window.addEventListener('unhandledrejection', ({ reason }) =>
  notify(errorMessage(reason), { isError: true }),
);
on('notice', (text) => notify(text, { isError: true }));

async function start(): Promise<void> {
  await call('window.ready');
  await catchUpOnReplies();
}

if (isQuickAsk) document.title = 'Quick ask';

createRoot(document.getElementById('root') as HTMLElement).render(
  <>
    <Contained>{isQuickAsk ? <QuickAsk /> : <App />}</Contained>
    <Toasts onReady={start} />
  </>,
);
