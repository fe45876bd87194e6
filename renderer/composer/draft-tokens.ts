import { EMPTY_DRAFT } from '#shared/chat/draft';
import { messageTokens } from '#shared/context/tokens';
import type { PromptFile } from '#shared/ipc/replies';
import { parseSlash } from '#shared/slash';
import { useDraftKey } from '../chat/open-chat';
import { useDrafts } from './drafts';

/** What a prompt that is not saved yet will add to the request. */
export function draftTokens(text: string, files: PromptFile[] = []): number {
  // An image is counted as one only once it has a file.
  const attachments = files.map(({ bytes, ...file }) => (bytes ? { ...file, file: 'unsaved' } : file));
  return messageTokens({ id: '', parent: null, role: 'user', content: text, attachments });
}

export function useDraftTokens(): number {
  const key = useDraftKey();
  return useDrafts(({ [key]: { text, files } = EMPTY_DRAFT }) =>
    draftTokens(parseSlash(text) ? '' : text, files),
  );
}
