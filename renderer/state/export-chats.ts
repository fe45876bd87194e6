import { create } from 'zustand';
import { errorMessage } from '#shared/base/errors';
import {
  describeBackup,
  describeExport,
  type ExportFormat,
  type ExportProgress,
  type ExportReport,
} from '#shared/export';
import { notify } from '../ui/Toasts';
import { call, on } from './api';
import { showDialog, useLayout } from './layout';
import { openChatNow } from './open-chat';

export type Scope = 'chosen' | 'all' | 'backup';

interface ExportState {
  ids: string[];
  scope: Scope;
  format: ExportFormat;
  includePrivate: boolean;
  includeActions?: boolean;
  isRunning: boolean;
  progress?: ExportProgress;
  result?: ExportReport & { summary: string };
  error?: string;
}

export const useExport = create<ExportState>(() => ({
  ids: [],
  scope: 'all',
  format: 'markdown',
  includePrivate: false,
  isRunning: false,
}));

/** Opens the dialog for these chats, or for all of them when there are none. */
export function exportChats(ids: string[], scope: Scope = ids.length > 0 ? 'chosen' : 'all'): void {
  if (!useExport.getState().isRunning)
    useExport.setState({
      ids,
      scope,
      includePrivate: false,
      includeActions: false,
      result: undefined,
      error: undefined,
    });
  showDialog('export');
}

export function exportOpenChat(): void {
  const { view } = openChatNow();
  if (view?.isTemporary) notify('A temporary chat is never written to disk. To export it, save it first.');
  else exportChats(view ? [view.head.id] : []);
}

/** `first` is the one exchange that starts ticked. Without it, all do. */
export const useShare = create<{ chat: string; first?: string }>(() => ({ chat: '' }));

/** Offers the open chat, or the exchange of it that holds a message. */
export function shareOpenChat(message?: string): void {
  const { view } = openChatNow();
  if (!view) return;
  const { messages } = view.outline;
  const upTo = messages.slice(0, messages.findIndex(({ id }) => id === message) + 1);
  const first = upTo.findLast(({ role }) => role === 'user') ?? upTo.find(({ role }) => role !== 'system');
  useShare.setState({ chat: view.head.id, first: first?.id });
  showDialog('share');
}

/** The work goes on if the dialog is closed, and then says when it is over. */
export async function runExport(): Promise<void> {
  const { ids, scope, format, includePrivate, includeActions } = useExport.getState();
  const isHidden = (): boolean => useLayout.getState().dialog !== 'export';
  useExport.setState({ isRunning: true, progress: undefined, error: undefined });
  try {
    const report = await (scope === 'backup'
      ? call('export.backup')
      : call('export.chats', {
          ids: scope === 'chosen' ? ids : undefined,
          includePrivate,
          includeActions,
          format,
        }));
    if (!report) return;
    const summary = scope === 'backup' ? describeBackup(report) : describeExport(report);
    useExport.setState({ result: { ...report, summary } });
    if (isHidden()) notify(summary, { isError: report.failed.length > 0 });
  } catch (error) {
    if (isHidden()) throw error;
    useExport.setState({ error: errorMessage(error) });
  } finally {
    useExport.setState({ isRunning: false });
  }
}

export function followExport(): void {
  on('export.progress', (progress) => useExport.setState({ progress }));
}
