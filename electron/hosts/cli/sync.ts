import { localTime } from '#shared/base/text';
import { describeSync, HISTORY_NOTICE, type SyncResult, type SyncStatus } from '#shared/sync';
import { syncStatus } from '../../features/sync/settings';
import { setAutomatic, setRemote, settleFindings, sync } from '../../features/sync/sync';
import { mendPrivateProjects } from '../../store/notes/private-projects';
import { findHome } from '../../system/home';
import { openLibraryAt } from '../library';
import { printResult, warn } from './output';

interface SyncOptions {
  json?: boolean;
  remote?: string;
  automatic?: 'on' | 'off';
  erase?: string[];
  allow?: string[];
  status?: boolean;
  off?: boolean;
}

export async function syncCommand(options: SyncOptions): Promise<void> {
  const { remote, automatic, erase, allow, off } = options;
  const home = findHome();
  const library = await openLibraryAt(home);
  if (off) await setRemote(library, null);
  if (remote !== undefined) {
    await setRemote(library, remote, process.cwd());
    warn(HISTORY_NOTICE);
  }
  if (automatic) await setAutomatic(library, automatic === 'on');
  if (off || options.status || (automatic && !remote && !erase && !allow)) {
    const status = syncStatus(home);
    return printResult(options, status, () => describeStatus(status));
  }

  const found = syncStatus(home).last?.secrets.map(({ id }) => id) ?? [];
  const named = (ids: string[], others: string[] = []): string[] =>
    ids.includes('all') ? found.filter((id) => !others.includes(id)) : ids;
  if (erase) await settleFindings(library, named(erase, allow), 'erase');
  if (allow) await settleFindings(library, named(allow, erase), 'allow');

  await mendPrivateProjects(library);
  const result = await sync(library);
  const hasStopped = result.error !== undefined || result.secrets.length > 0;
  printResult(options, result, () => (hasStopped ? '' : describeSync(result)));
  for (const line of [...(hasStopped ? [describeSync(result)] : []), ...detailsOf(result)]) warn(line);
  if (hasStopped || result.failed.length > 0) process.exitCode = 1;
}

function detailsOf({ secrets, failed }: SyncResult): string[] {
  const choices = [
    'To erase one from its message: backscroll sync --erase ID (or "all")',
    'To push it as it is:           backscroll sync --allow ID (or "all")',
  ];
  return [
    ...secrets.map(({ id, label, excerpt }) => `  ${id}  ${label}: ${excerpt}`),
    ...(secrets.length > 0 ? choices : []),
    ...failed.map(({ source, reason }) => `${source}: ${reason}`),
  ];
}

function describeStatus({ remote, automatic, last }: SyncStatus): string {
  if (!remote) return 'Sync is off.';
  return [
    `Syncing ${automatic ? 'automatically' : 'by hand'} with ${remote}`,
    ...(last
      ? [`${localTime(last.time).slice(0, 16).replace('T', ' ')}  ${describeSync(last)}`, ...detailsOf(last)]
      : []),
    HISTORY_NOTICE,
  ].join('\n');
}
