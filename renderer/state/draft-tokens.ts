import { EMPTY_DRAFT } from '#shared/chat/draft';
import { draftTokens } from '#shared/context/tokens';
import { parseSlash } from '#shared/slash';
import { useDrafts } from './drafts';
import { useDraftKey } from './open-chat';

export function useDraftTokens(): number {
  const key = useDraftKey();
  return useDrafts(({ [key]: { text, files } = EMPTY_DRAFT }) =>
    draftTokens(parseSlash(text) ? '' : text, files),
  );
}
