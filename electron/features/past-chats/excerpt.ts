import { coded } from '#shared/base/errors';
import { type Excerpt, excerptFrom } from '#shared/chat/excerpts';
import { branchThrough } from '#shared/chat/tree';
import { exchangeAround, transcriptOf } from '../../models/summaries/transcript-text';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { seenBy, titleWithoutSecrets, visibilityOf, withoutSecrets } from '../../store/privacy/visibility';

export interface Picked {
  id: string;
  /** Any message of the exchange. Without one, the chat's last. */
  message: string | null;
  /** All of that message's branch. */
  isWhole?: boolean;
}

/** What the user picked by hand, for another chat's prompt. So it may be private, or an excluded exchange. */
export async function pickedExcerpt(library: Library, { id, message, isWhole }: Picked): Promise<Excerpt> {
  const stored = loadChat(library, id)?.chat;
  if (!stored) throw coded('chatGone');
  const chat = seenBy(library, 'hand-over', stored);
  const messages = isWhole
    ? branchThrough(chat, message)
    : exchangeAround(seenBy(library, 'page', stored), message);
  const text = await withoutSecrets(transcriptOf(messages));
  if (!text) throw coded('nothingToAttach');
  const [first] = messages;
  const title = await titleWithoutSecrets(chat);
  return excerptFrom(
    { id, message: first?.id, title, date: first?.time ?? chat.date, text },
    !visibilityOf(library).showsId(id),
  );
}
