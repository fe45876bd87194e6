import { create } from 'zustand';
import type { ImportProgress, ImportReport } from '#shared/import-report';
import { call, on } from '../api';

interface ImportState {
  isRunning: boolean;
  progress?: ImportProgress;
  report?: ImportReport;
}

export const useImport = create<ImportState>(() => ({ isRunning: false }));

on('import.progress', (progress) => useImport.setState({ progress }));

export async function runImport(paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  if (useImport.getState().isRunning)
    throw new Error('An import is already running. Wait for it, or cancel it.');
  useImport.setState({ isRunning: true }, true);
  try {
    useImport.setState({ report: await call('import.run', { paths }) });
  } finally {
    useImport.setState({ isRunning: false });
  }
}

export async function chooseAndImport(kind: 'files' | 'folder'): Promise<void> {
  await runImport(await call('import.choose', kind));
}
