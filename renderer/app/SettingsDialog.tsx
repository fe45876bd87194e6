import { Tabs } from '@base-ui/react/tabs';
import type { ComponentType, ReactElement } from 'react';
import { AgentsPage } from '../features/agents/AgentsPage';
import { ComposerSettings } from '../features/composer/ComposerSettings';
import { LocalModelsPage } from '../features/embedded/LocalModelsPage';
import { BackupsPage } from '../features/import/BackupsPage';
import { LibraryPage } from '../features/organise/LibraryPage';
import { GeneralPage } from '../features/settings/GeneralPage';
import { ProvidersPage } from '../features/settings/ProvidersPage';
import { SpendPage } from '../features/settings/SpendPage';
import { SyncPage } from '../features/sync/SyncPage';
import { ToolsPage } from '../features/tools/ToolsPage';
import { closeDialog, useLayout } from '../state/layout';
import { Dialog } from '../ui/Dialog';

const PAGES: Record<string, ComponentType> = {
  Providers: ProvidersPage,
  'Local models': () => <LocalModelsPage onChosen={closeDialog} />,
  Tools: ToolsPage,
  Spend: SpendPage,
  General: () => (
    <>
      <GeneralPage />
      <ComposerSettings />
    </>
  ),
  Library: LibraryPage,
  Backups: BackupsPage,
  Sync: SyncPage,
  'Other agents': AgentsPage,
};

export default function SettingsDialog(): ReactElement {
  return (
    <Dialog title="Settings" onClose={closeDialog} className="h-140 w-3xl">
      <Tabs.Root
        orientation="vertical"
        defaultValue={useLayout.getState().settingsPage ?? 'Providers'}
        className="flex min-h-0 flex-1"
      >
        <Tabs.List
          aria-label="Settings pages"
          className="flex w-40 max-w-1/3 shrink-0 flex-col gap-0.5 overflow-y-auto border-r p-2"
        >
          {Object.keys(PAGES).map((name) => (
            <Tabs.Tab
              key={name}
              value={name}
              className="rounded-lg px-3 py-1.5 text-left hover:bg-hover aria-selected:bg-hover aria-selected:font-medium"
            >
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {Object.entries(PAGES).map(([name, Page]) => (
          <Tabs.Panel
            key={name}
            value={name}
            className="flex min-w-0 flex-1 flex-col gap-4 overflow-y-auto rounded-br-xl p-5 focus-visible:-outline-offset-2"
          >
            <Page />
          </Tabs.Panel>
        ))}
      </Tabs.Root>
    </Dialog>
  );
}
