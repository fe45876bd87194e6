import { partition } from 'es-toolkit';
import type { ReactElement } from 'react';
import { agentLabel } from '#shared/chat/agents';
import type { FoundApp } from '#shared/import-report';
import { closeDialog } from '../../state/layout';
import { useAnswer } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Folded } from '../../ui/Folded';
import { runImport } from './run-import';

export function FoundApps(): ReactElement {
  const [others, apps] = partition(useAnswer('import.found', undefined) ?? [], ({ isOther }) => isOther);
  return (
    <>
      <AppList label="Found on this computer" apps={apps} />
      <Folded label={others.length > 0 ? `Other tools (${others.length} found)` : 'Other tools'}>
        <AppList label="Other tools" apps={others} />
        <p className="my-1.5">
          YAICLI, LocalGPT and DotAIOS are listed here when they are found. For aico, choose the project’s
          folder.
        </p>
      </Folded>
    </>
  );
}

function AppList({ label, apps }: { label: string; apps: FoundApp[] }): ReactElement | null {
  if (apps.length === 0) return null;
  function bringIn(paths: string[]): Promise<void> {
    closeDialog();
    return runImport(paths);
  }
  return (
    <ul aria-label={label} className="mb-2 divide-y rounded-xl border text-text">
      {apps.map(({ agent, paths }) => (
        <li key={agent} className="flex items-center gap-3 px-4 py-2.5">
          <div className="min-w-0 flex-1">
            <p className="font-medium">{agentLabel(agent)}</p>
            <p title={paths.join('\n')} className="truncate text-xs/5 text-muted">
              Found in {paths.join(' and ')}
            </p>
          </div>
          <Button aria-label={`Import from ${agentLabel(agent)}`} onClick={() => bringIn(paths)}>
            Import
          </Button>
        </li>
      ))}
    </ul>
  );
}
