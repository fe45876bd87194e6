import { call } from './api';
import { attachFiles } from './attach';

/** Attaches a past exchange, or a chat's last, to the draft. There the user sees it, and can still remove it. */
export async function addExchange(id: string, message: string | null): Promise<void> {
  const { title, text } = await call('context.exchange', { id, message });
  await attachFiles([new File([text], `${title}.txt`, { type: 'text/plain' })]);
}
