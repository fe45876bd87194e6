import { create } from 'zustand';
import { coded } from '#shared/base/errors';
import type { ChatRow } from '#shared/chat-view';
import { call } from '../../../state/api';
import { showOutput } from '../../../state/layout';
import { deleteChats } from '../../../state/list-state';
import { openChat } from '../../../state/open-chat';

const LISTED = 200;

interface NumberedChats {
  /** As they were last shown. Numbers never shift until the next `/list`, whatever happens to the library. */
  rows?: (ChatRow & { number: number })[];
  total: number;
}

export const useNumberedChats = create<NumberedChats>(() => ({ total: 0 }));

export async function listChats(): Promise<void> {
  const { rows, total } = await call('library.list', { filter: {}, offset: 0, limit: LISTED });
  useNumberedChats.setState({ rows: rows.map((row, position) => ({ ...row, number: position + 1 })), total });
  showOutput('list');
}

export async function loadNumbered(argument: string): Promise<void> {
  await openChat({ chat: (await chatNumbered(argument)).id });
}

export async function deleteNumbered(argument: string): Promise<void> {
  await deleteChats([await chatNumbered(argument)]);
}

async function chatNumbered(argument: string): Promise<ChatRow> {
  const { rows } = useNumberedChats.getState();
  if (!rows) {
    await listChats();
    throw coded('noNumbersYet');
  }
  const row = rows.find(({ number }) => String(number) === argument);
  if (!row) throw coded('noSuchNumber', { typed: argument });
  if (!(await call('chat.view', { id: row.id }))) throw coded('listedChatGone', { title: row.title });
  return row;
}
