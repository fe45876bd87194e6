import type { Preview, SearchHit } from '#shared/search';
import { closeDialog } from '../../state/layout';
import { openChat } from '../../state/open-chat';
import { openNoteAt } from '../../state/search-memory';

/** Opens a chat or a note at the hit's message, or at the one stepped to in its preview. */
export function openHit(hit: SearchHit, isRecent: boolean, steppedTo?: Preview): void {
  closeDialog();
  const stepped = steppedTo?.messages.find(({ isCurrent }) => isCurrent);
  const { id, text, marks } = stepped ?? { id: hit.message, text: hit.snippet, marks: hit.snippetMarks };
  const words = marks.map((mark) => text.slice(...mark));
  if (hit.note) openNoteAt(hit.note, text, marks);
  else void openChat({ chat: hit.id }, id && !isRecent ? { message: id, words } : undefined);
}
