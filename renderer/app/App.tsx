import { type ComponentType, type ReactElement, useEffect } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import type { Destination } from '#shared/ipc/desktop';
import { errorMessage } from '#shared/text';
import { on } from '../api';
import { ChatHeader } from '../chat/ChatHeader';
import { Conversation } from '../chat/Conversation';
import { openChat } from '../chat/open-chat';
import { Welcome } from '../chat/Welcome';
import { CommandPalette } from '../commands/CommandPalette';
import { DropZone } from '../import/DropZone';
import { ImportPanel } from '../import/ImportPanel';
import { LibraryProblem } from '../organise/LibraryProblem';
import { SearchDialog } from '../search/SearchDialog';
import { Sidebar } from '../sidebar/Sidebar';
import { lazy } from '../ui/on-first-use';
import { notify } from '../ui/Toasts';
import { listenForCommands, runCommand } from './commands';
import { closeDialog, countArrivals, type DialogName, useLayout } from './layout';

// Search and the palette are not lazy: they must be there to take the very next key.
const DIALOGS: Record<DialogName, ComponentType> = {
  search: SearchDialog,
  palette: CommandPalette,
  shortcuts: lazy(() => import('../commands/ShortcutSheet')),
  memory: lazy(() => import('../memory/MemoryPage')),
  promote: lazy(() => import('../memory/PromoteDialog')),
  import: lazy(() => import('../import/ImportPage')),
  export: lazy(() => import('../export/ExportDialog')),
  settings: lazy(() => import('../settings/SettingsDialog')),
  tags: lazy(() => import('../organise/LabelDialog')),
  project: lazy(() => import('../organise/LabelDialog')),
  trash: lazy(() => import('../trash/TrashDialog')),
  unreadable: lazy(() => import('../sidebar/UnreadableDialog')),
};

function giveUpOnDialog(error: unknown): void {
  closeDialog();
  notify(`That could not be shown. ${errorMessage(error)}`, { isError: true });
}

function arriveAt(destination: Destination): Promise<void> {
  countArrivals(1);
  return openChat(destination).finally(() => countArrivals(-1));
}

export function App(): ReactElement {
  const { dialog, isSidebarOpen } = useLayout();
  const OpenDialog = dialog && DIALOGS[dialog];
  useEffect(listenForCommands, []);
  useEffect(() => on('navigate', arriveAt), []);
  useEffect(() => on('launching', (isLaunching) => countArrivals(isLaunching ? 1 : -1)), []);

  return (
    <div className="flex h-full">
      {/* Hidden and not removed, so that it keeps its place in the list. */}
      <div className={isSidebarOpen ? 'contents' : 'hidden'}>
        <Sidebar />
      </div>
      <main className="relative flex min-w-0 flex-1 flex-col">
        <ChatHeader />
        <LibraryProblem />
        <ImportPanel />
        <Conversation whenEmpty={<Welcome />} onSetUp={() => runCommand('settings')} />
      </main>
      <DropZone />
      <ErrorBoundary fallback={null} resetKeys={[dialog]} onError={giveUpOnDialog}>
        {OpenDialog && <OpenDialog />}
      </ErrorBoundary>
    </div>
  );
}
