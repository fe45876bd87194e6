import type { Preview, SearchHit } from '#shared/search';
import { closeDialog } from '../app/layout';
import { openChat } from '../chat/open-chat';

/** Opens a chat at the hit's message, or at the one stepped to in its preview. A note is read in the preview. */
export function openHit(hit: SearchHit, isRecent: boolean, steppedTo?: Preview): void {
  if (hit.note) return;
  closeDialog();
  const stepped = steppedTo?.messages.find(({ isCurrent }) => isCurrent);
  const { id, text, marks } = stepped ?? { id: hit.message, text: hit.snippet, marks: hit.snippetMarks };
  const words = marks.map((mark) => text.slice(...mark));
  void openChat({ chat: hit.id }, id && !isRecent ? { message: id, words } : undefined);
}
