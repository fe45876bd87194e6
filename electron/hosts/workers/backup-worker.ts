// Lives for one daily backup, or one look at them.

import { backUpIfDue, backUpNow, chatsInBackup, listBackups } from '../../features/backup/daily';
import { changeBackupSettings, chooseBackupFolder } from '../../store/backups/backup-places';
import { eraseWhatIsDue } from '../../store/backups/erase-backups';
import type { Library } from '../../store/library/library';
import type { Remote } from '../../system/thread';
import { serve } from './serve';

const functions = {
  backUpIfDue,
  backUpNow,
  chatsInBackup,
  listBackups,
  chooseBackupFolder,
  eraseWhatIsDue: ({ home }: Library) => eraseWhatIsDue(home),
  setDaily: ({ home }: Library, daily: boolean) => changeBackupSettings(home, { daily }),
};

export type BackupWorker = Remote<typeof functions>;

serve(functions);
