import { create } from 'zustand';
import { coded } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import type { Keep } from '#shared/chat/actions';
import type { ImportProgress, ImportReport } from '#shared/import-report';
import type { ImportRequest } from '#shared/ipc/import';
import { call, on } from '../../state/api';
import { useSending } from '../../state/drafts';
import { notify } from '../../ui/Toasts';

interface ImportState {
  isRunning: boolean;
  request?: ImportRequest;
  progress?: ImportProgress;
  report?: ImportReport;
}

export const useImport = create<ImportState>(() => ({ isRunning: false }));

/** How much of coding agents' work the imports of this sitting save. */
export const useImportLevel = create<{ keep: Keep }>(() => ({ keep: 'words' }));

export async function startImport(request: ImportRequest): Promise<void> {
  if (useImport.getState().isRunning) throw coded('importUnderWay');
  useImport.setState({ isRunning: true, request }, true);
  try {
    useImport.setState({ report: await call('import.run', request) });
  } finally {
    useImport.setState({ isRunning: false });
  }
}

export async function runImport(paths: string[]): Promise<void> {
  if (paths.length > 0) await startImport({ paths, ...useImportLevel.getState() });
}

export const bringBackDeleted = (): Promise<void> =>
  startImport({ ...useImport.getState().request, restoreDeleted: true });

export const bringBack = (keys: string[]): Promise<void> =>
  startImport({ ...useImport.getState().request, bringBack: keys });

export const dismissReport = (): void => useImport.setState({ report: undefined, request: undefined });

export async function undoImport(added: number): Promise<void> {
  dismissReport();
  await call('import.undo');
  notify(`Moved ${plural(added, 'imported chat')} to the Trash`);
}

export async function chooseAndImport(kind: 'files' | 'folder'): Promise<void> {
  await runImport(await call('import.choose', kind));
}

export function followImport(): void {
  on('import.progress', (progress) => useImport.setState({ progress }));
  // Whoever sends a prompt has moved on. A report that lists something to look into stays.
  useSending.subscribe((sending) => {
    const { report } = useImport.getState();
    const isSettled = report && report.failed.length + report.skipped === 0 && !report.leftOut;
    if (isSettled && Object.values(sending).some(Boolean)) dismissReport();
  });
}
