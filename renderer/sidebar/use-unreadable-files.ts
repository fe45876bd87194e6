import { useEffect, useState } from 'react';
import type { UnreadableFile } from '#shared/ipc/library';
import { call, on } from '../api';

export function useUnreadableFiles(): UnreadableFile[] {
  const [files, setFiles] = useState<UnreadableFile[]>([]);
  useEffect(() => {
    const refresh = (): void => void call('library.unreadable').then(setFiles);
    refresh();
    return on('library.changed', refresh);
  }, []);
  return files;
}
