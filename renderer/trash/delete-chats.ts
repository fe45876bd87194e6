import { plural } from '#shared/text';
import { call } from '../api';
import { openChat, useOpenChat } from '../chat/open-chat';
import { notify } from '../ui/Toasts';

export async function deleteChats(chats: { id: string; title: string }[]): Promise<void> {
  const ids = chats.map(({ id }) => id);
  const wasOpen = ids.find((id) => id === useOpenChat.getState().view?.head.id);
  await call('trash.add', { ids });
  notify(`Moved ${chats.length === 1 ? `“${chats[0]?.title}”` : plural(chats.length, 'chat')} to the Trash`, {
    async undo() {
      await call('trash.restore', { ids });
      if (wasOpen) await openChat({ chat: wasOpen });
    },
  });
}
