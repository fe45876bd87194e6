import { existsSync } from 'node:fs';
import { errorCode, errorMessage } from '#shared/base/errors';
import type { backupCalls } from '#shared/ipc/backups';
import type { Handlers } from '#shared/ipc/call';
import { backupErasingFolder } from '../../../system/home';
import type { BackupWorker } from '../../workers/backup-worker';
import { afterStart } from '../desktop/after-start';
import { broadcast } from '../desktop/ipc';
import { logFailure } from '../desktop/log';
import type { Services } from '../services/services';

/** Whoever has just opened the app has the disk to themselves. */
const AFTER_START_MS = 60_000;
const EVERY_MS = 10 * 60_000;
const AFTER_FAILURE_MS = 60 * 60_000;
/** Long enough for the next key of a search among a backup's chats. */
const IDLE_MS = 3000;
/** A laptop is often away from its drive, which is worth a word only after this long. */
const AWAY_MS = 7 * 86_400_000;

/** Also makes the daily backup. Between backups there is a timer, and no thread. */
export function backupHandlers({ home, library, mainWindow }: Services): Handlers<typeof backupCalls> {
  const worker = library.thread<BackupWorker>('backup', { idleMs: IDLE_MS }).call;
  let running: Promise<void> | undefined;
  let failure: { words: string; at: number } | undefined;

  /** A second request joins the first. */
  function run(work: () => Promise<unknown>): Promise<void> {
    running ??= work()
      .then(
        () => {
          failure = undefined;
        },
        (error) => {
          failure = { words: errorMessage(error), at: Date.now() };
          throw error;
        },
      )
      .finally(() => {
        running = undefined;
        broadcast('backups.changed', null);
      });
    broadcast('backups.changed', null);
    return running;
  }

  async function eraseWhatIsDue(): Promise<void> {
    if (existsSync(backupErasingFolder(home))) await worker.eraseWhatIsDue();
  }

  async function look(): Promise<void> {
    await eraseWhatIsDue();
    // Asked here, since even a thread that finds nothing to do leaves some memory behind.
    const { daily, last = 0 } = (await import('../../../store/backups/backup-places')).backupSettings(home);
    const isDone = !daily || new Date(last).toDateString() === new Date().toDateString();
    const before = failure;
    if (isDone || running || (before && Date.now() - before.at < AFTER_FAILURE_MS)) return;
    await run(worker.backUpIfDue).catch((error) => {
      if (failure?.words === before?.words) return;
      if (errorCode(error) === 'backupFolderMissing' && Date.now() - last < AWAY_MS) return;
      broadcast('notice', `Today’s backup was not made. ${errorMessage(error)} See Backups in Settings.`);
    });
  }

  const report = (error: unknown): void => logFailure('Backing up', error);
  function lookIn(delay: number): void {
    setTimeout(
      () =>
        look()
          .catch(report)
          .finally(() => lookIn(EVERY_MS)),
      delay,
    ).unref();
  }
  lookIn(AFTER_START_MS);
  void afterStart().then(eraseWhatIsDue).catch(report);

  /** Its failure is shown with the list. */
  const backUpNow = (): Promise<void> => run(worker.backUpNow).catch(report);

  return {
    async 'backups.list'() {
      await eraseWhatIsDue();
      return { ...(await worker.listBackups()), isRunning: !!running, problem: failure?.words };
    },
    'backups.chats': ({ id, query }) => worker.chatsInBackup(id, query),
    'backups.run': backUpNow,
    async 'backups.setDaily'(isOn) {
      await worker.setDaily(isOn);
      broadcast('backups.changed', null);
    },
    async 'backups.chooseFolder'() {
      const folder = await mainWindow.chooseFolder('Choose a folder for backups', 'Back up here');
      if (!folder) return;
      await worker.chooseBackupFolder(folder);
      await running?.catch(report);
      await backUpNow();
    },
  };
}
