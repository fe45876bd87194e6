import { activePath } from '#shared/chat/tree';
import { scratchLibrary } from '../../store/test-support';

/** Imports one file into a new library. `said` is the newest chat's active branch, as "role: text". */
export async function imported(content, name = 'file.json') {
  const scratch = await scratchLibrary();
  const report = await scratch.importing(await content, name);
  const all = await scratch.chats();
  return { ...scratch, report, all, chat: all[0], said: all[0] ? saidIn(all[0]) : [] };
}

export const saidIn = (chat) => activePath(chat).map(({ role, content }) => `${role}: ${content}`);
