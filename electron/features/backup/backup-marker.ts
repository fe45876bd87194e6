/** The file by which a zip, or the folder that it was unpacked to, is known for a backup. */
export const BACKUP_MARKER = 'backscroll-backup.json';
