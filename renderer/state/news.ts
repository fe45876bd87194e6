import { create } from 'zustand';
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
