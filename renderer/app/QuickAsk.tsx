import { type ReactElement, useEffect } from 'react';
import { DropZone } from '../features/import/DropZone';
import { continueInMainWindow, fitWindowTo, followQuickAsk } from '../features/quick-ask/comings-and-goings';
import { CONTINUE_KEY, Offers, QuickAskBar } from '../features/quick-ask/QuickAskBar';
import { SearchDialog } from '../features/search/SearchDialog';
import { call } from '../state/api';
import { listenForCommands } from '../state/commands';
import { useLayout } from '../state/layout';
import { useChat } from '../state/open-chat';
import { isKey } from '../ui/keys';
import { ACTIONS } from './actions';
import { Conversation } from './Conversation';

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented) return;
  if (isKey(event, 'Escape')) void call('quickAsk.hide');
  if (isKey(event, CONTINUE_KEY)) void continueInMainWindow();
}

export function QuickAsk(): ReactElement {
  const title = useChat(({ view }) => view?.head.title);
  const isLine = useChat(({ view }) => view === undefined);
  const isSearching = useLayout(({ dialog }) => dialog === 'search');
  useEffect(() => listenForCommands(ACTIONS), []);
  useEffect(followQuickAsk, []);
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <main
      ref={fitWindowTo}
      data-line={isLine || undefined}
      className="flex h-full flex-col border data-line:h-auto data-line:bg-raised data-line:[anchor-name:--line]"
    >
      <h1 className="shrink-0 truncate px-6 py-2.5 text-xs font-semibold text-muted [app-region:drag] line:sr-only">
        {title ?? 'Quick ask'}
      </h1>
      <Conversation whenEmpty={null} onSetUp={() => call('quickAsk.continue', { command: 'settings' })} />
      <Offers />
      <QuickAskBar />
      {isSearching && <SearchDialog />}
      <DropZone />
    </main>
  );
}
