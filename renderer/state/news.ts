import { create } from 'zustand';
import type { LibraryStatus } from '#shared/ipc/library';
import type { News } from '#shared/ipc/organise';
import { call, on } from './api';
import { openChatNow, useOpened } from './open-chat';

export const useNews = create<News>(() => ({ unread: [], capped: 0 }));

function markOpenChatRead(): void {
  const id = openChatNow().view?.head.id;
  if (id && !document.hidden && useNews.getState().unread.includes(id)) void call('news.markRead', { id });
}

export function followNews(): void {
  on('news.changed', (news) => useNews.setState(news));
  void call('news.get').then((news) => useNews.setState(news));
  useNews.subscribe(markOpenChatRead);
  useOpened.subscribe(markOpenChatRead);
  document.addEventListener('visibilitychange', markOpenChatRead);
}

export const useLibraryStatus = create<LibraryStatus>(() => ({ indexing: 0 }));

const replace = (status: LibraryStatus): void => useLibraryStatus.setState(status, true);

export function followLibraryStatus(): void {
  on('library.status', replace);
  on('library.changed', ({ type }) => type === 'everything' && call('library.status').then(replace));
}
