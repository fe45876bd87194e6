import { errorMessage } from '#shared/base/errors';
import { activePath } from '#shared/chat/tree';
import type { ImportPreview } from '#shared/import-report';
import { readSource } from './read-source';
import { pastedFile } from './sources';

const MOST_MESSAGES = 30;
const LONGEST_MESSAGE = 400;

/** What importing a text would bring in. Nothing is stored. */
export async function previewText(text: string): Promise<ImportPreview> {
  const preview: ImportPreview = { chats: 0 };
  try {
    for await (const found of readSource(pastedFile(text), [], true)) {
      if ('reason' in found) preview.problem ??= found.reason;
      if (!('chat' in found) || found.chat.messages.length === 0) continue;
      preview.chats++;
      const path = activePath(found.chat);
      preview.first ??= {
        title: found.chat.title,
        agent: found.chat.agent,
        total: path.length,
        messages: path
          .slice(0, MOST_MESSAGES)
          .map(({ id, role, content }) => ({ id, role, content: content.slice(0, LONGEST_MESSAGE) })),
      };
    }
  } catch (error) {
    preview.problem = errorMessage(error);
  }
  return preview;
}
