import { Tabs } from '@base-ui/react/tabs';
import type { ComponentType, ReactElement } from 'react';
import { AgentsPage } from '../agents/AgentsPage';
import { closeDialog, useLayout } from '../app/layout';
import { ComposerSettings } from '../composer/ComposerSettings';
import { LocalModelsPage } from '../embedded/LocalModelsPage';
import { LibraryPage } from '../organise/LibraryPage';
import { SyncPage } from '../sync/SyncPage';
import { ToolsPage } from '../tools/ToolsPage';
import { Dialog } from '../ui/Dialog';
import { GeneralPage } from './GeneralPage';
import { ProvidersPage } from './ProvidersPage';
import { SpendPage } from './SpendPage';

const PAGES: Record<string, ComponentType> = {
  Providers: ProvidersPage,
  'Local models': () => <LocalModelsPage onChosen={closeDialog} />,
  Tools: ToolsPage,
  Spend: SpendPage,
  General: GeneralPage,
  Composer: ComposerSettings,
  Library: LibraryPage,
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
