import { create } from 'zustand';
import type { LibraryStatus } from '#shared/ipc/library';
import { call, on } from './api';

export const useLibraryStatus = create<LibraryStatus>(() => ({ indexing: 0 }));

const replace = (status: LibraryStatus): void => useLibraryStatus.setState(status, true);

export function followLibraryStatus(): void {
  on('library.status', replace);
  on('library.changed', ({ type }) => type === 'everything' && call('library.status').then(replace));
}
