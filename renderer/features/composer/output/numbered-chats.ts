import { create } from 'zustand';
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
    throw new Error('The chats had no numbers yet. Choose one from this list.');
  }
  const row = rows.find(({ number }) => String(number) === argument);
  if (!row) throw new Error(`The last /list showed no chat with the number “${argument}”.`);
  if (!(await call('chat.view', { id: row.id })))
    throw new Error(`“${row.title}” is no longer in the library.`);
  return row;
}
