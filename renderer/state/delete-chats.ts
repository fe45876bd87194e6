import { call } from './api';
import { openChat, openChatNow } from './open-chat';
import { idsOf, nameOf, type Target } from './organise-chats';
import { ifSlowSay, offerUndo } from './undo';

export async function deleteChats(chats: Target[]): Promise<void> {
  const open = openChatNow().view?.head.id;
  const ids = await ifSlowSay('Moving to the Trash…', call('trash.add', { ids: idsOf(chats) }));
  if (ids.length === 0) return;
  offerUndo(`Moved ${nameOf(chats, ids.length)} to the Trash`, async () => {
    await ifSlowSay('Restoring…', call('trash.restore', { ids }));
    if (open && ids.includes(open)) await openChat({ chat: open });
  });
}
