import { Import, Laptop, MessageSquareDashed, Plug } from 'lucide-react';
import type { ReactElement } from 'react';
import { useState } from 'react';
import type { ProviderKind } from '#shared/models/kinds';
import { runCommand } from '../state/commands';
import { useNewProvider, useSettings } from '../state/settings';
import { useOutcome } from '../state/use-answer';
import { Button } from '../ui/Button';
import { lazy } from '../ui/on-first-use';
import { RecentWork } from './RecentWork';

const LocalModelDialog = lazy(() => import('../features/embedded/LocalModelDialog'));

/** With fewer chats the list shows them all, and the user has more likely yet to import. */
const FULL_LIBRARY = 10;
const RECENT = 6;

function setUp(kind?: ProviderKind): void {
  useNewProvider.setState({ kind });
  runCommand('settings');
}

export function Welcome(): ReactElement {
  const needsProvider = useSettings(({ providers }) => providers?.length === 0);
  const [isChoosingModel, setChoosingModel] = useState(false);
  const { value: recent, problem } = useOutcome('list.recent', { limit: FULL_LIBRARY }, 'library.changed');
  const isFull = recent?.length === FULL_LIBRARY;

  function connectServer(): void {
    setChoosingModel(false);
    setUp('ollama');
  }

  if (!recent && !problem) return <div />;
  return (
    <div className="column flex h-full flex-col items-center justify-center-safe gap-3 overflow-y-auto py-3 text-center">
      {isFull ? (
        <RecentWork rows={recent.slice(0, RECENT)} />
      ) : (
        <>
          <h2 className="text-xl font-semibold">One home for every AI conversation</h2>
          <p className="max-w-sm text-muted">
            {needsProvider
              ? 'There is no account to make. Reading and searching your old chats works without a model.'
              : 'Ask something below, or drop an export on this window to search and continue your old chats.'}
          </p>
        </>
      )}
      <div className="mt-2 flex flex-wrap justify-center gap-2">
        {needsProvider && (
          <>
            <Button look="primary" onClick={() => setUp()}>
              <Plug size={15} /> Connect a provider
            </Button>
            <Button onClick={() => setChoosingModel(true)}>
              <Laptop size={15} /> Use a local model
            </Button>
          </>
        )}
        {!isFull && (
          <Button onClick={() => runCommand('import-page')}>
            <Import size={15} /> Import history
          </Button>
        )}
      </div>

      {isChoosingModel && (
        <LocalModelDialog onClose={() => setChoosingModel(false)} onConnectServer={connectServer} />
      )}
    </div>
  );
}

export function TemporaryWelcome(): ReactElement {
  return (
    <div className="column flex h-full flex-col items-center justify-center-safe gap-2 overflow-y-auto py-3 text-center text-muted">
      <MessageSquareDashed size={28} />
      <h2 className="text-lg font-semibold text-text">Temporary chat</h2>
      <p className="max-w-sm">
        Nothing here is written to this computer unless you type /save. The provider still receives what you
        send.
      </p>
    </div>
  );
}
