// A streaming reply is saved here every second, which costs far less than rewriting its chat.
import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Chat } from '#shared/chat/schema';
import { entriesOf } from '../system/files';
import type { Home } from '../system/home';

export const streamingFolder = (home: Home): string => join(home.state, 'replies');
/** For replies that have ended, and whose chat has not been within reach since. */
export const waitingFolder = (home: Home): string => join(home.state, 'waiting-replies');

export function checkpointsIn(folder: string): string[] {
  return entriesOf(folder).flatMap(({ name }) => (name.endsWith('.json') ? join(folder, name) : []));
}

export async function eraseCheckpoints({ home }: { home: Home }, chats: Chat[]): Promise<void> {
  for (const path of [streamingFolder(home), waitingFolder(home)].flatMap(checkpointsIn)) {
    const text = readFileSync(path, 'utf8');
    if (chats.some(({ id }) => text.includes(`"chat":"${id}"`))) await rm(path, { force: true });
  }
}
