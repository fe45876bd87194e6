import type { ReactElement } from 'react';
import { type ComponentType, useEffect } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { errorMessage } from '#shared/base/errors';
import type { Destination } from '#shared/ipc/desktop';
import { CommandPalette } from '../features/commands/CommandPalette';
import { DropZone } from '../features/import/DropZone';
import { ImportPanel } from '../features/import/ImportPanel';
import { WithPreview } from '../features/preview/WithPreview';
import { SearchDialog } from '../features/search/SearchDialog';
import { Sidebar } from '../features/sidebar/Sidebar';
import { call, on } from '../state/api';
import { listenForCommands, runCommand } from '../state/commands';
import { closeDialog, countArrivals, type DialogName, useLayout } from '../state/layout';
import { followNavigation, usePage } from '../state/navigation';
import { useLibraryStatus } from '../state/news';
import { openChat } from '../state/open-chat';
import { Button } from '../ui/Button';
import { Contained } from '../ui/Contained';
import { lazy } from '../ui/on-first-use';
import { Problem } from '../ui/Problem';
import { notify } from '../ui/Toasts';
import { ACTIONS } from './actions';
import { ChatHeader } from './ChatHeader';
import { Conversation } from './Conversation';
import { PAGES } from './pages';
import { Welcome } from './Welcome';

// Search and the palette are not lazy: they must be there to take the very next key.
const DIALOGS: Record<DialogName, ComponentType> = {
  search: SearchDialog,
  palette: CommandPalette,
  shortcuts: lazy(() => import('../features/commands/ShortcutSheet')),
  memory: lazy(() => import('../features/memory/MemoryPage')),
  promote: lazy(() => import('../features/memory/PromoteDialog')),
  compare: lazy(() => import('../features/compare/CompareDialog')),
  versions: lazy(() => import('../features/compare/VersionsDialog')),
  prompts: lazy(() => import('../features/prompts/SavedPromptsDialog')),
  import: lazy(() => import('../features/import/ImportPage')),
  export: lazy(() => import('../features/export/ExportDialog')),
  share: lazy(() => import('../features/export/ShareDialog')),
  settings: lazy(() => import('./SettingsDialog')),
  tags: lazy(() => import('../features/organise/LabelDialog')),
  project: lazy(() => import('../features/organise/LabelDialog')),
  unreadable: lazy(() => import('../features/sidebar/UnreadableDialog')),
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
  const page = usePage();
  const PageBody = page && PAGES[page.name].Body;
  useEffect(followNavigation, []);
  useEffect(() => listenForCommands(ACTIONS), []);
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
        {PageBody ? (
          <Contained key={`${page.name}/${page.param}`}>
            <PageBody param={page.param} />
          </Contained>
        ) : (
          <WithPreview>
            <Conversation whenEmpty={<Welcome />} onSetUp={() => runCommand('settings')} />
          </WithPreview>
        )}
      </main>
      <DropZone />
      <ErrorBoundary fallback={null} resetKeys={[dialog]} onError={giveUpOnDialog}>
        {OpenDialog && <OpenDialog />}
      </ErrorBoundary>
    </div>
  );
}

export function LibraryProblem(): ReactElement | null {
  const problem = useLibraryStatus((status) => status.problem);
  if (!problem) return null;
  return (
    <div className="flex items-center gap-3 border-b px-5 py-2">
      <Problem text={problem} className="min-w-0 flex-1" />
      <Button onClick={() => call('folder.adopt')}>Locate the library…</Button>
    </div>
  );
}
