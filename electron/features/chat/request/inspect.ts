import type { ModelMessage } from 'ai';
import { sumBy, takeWhile } from 'es-toolkit';
import type { Chat } from '#shared/chat/schema';
import { applyEdit } from '#shared/chat-edit';
import { requestFor } from '#shared/context/request';
import { messageTokens } from '#shared/context/tokens';
import type { InspectedMessage, Inspection } from '#shared/ipc/context';
import type { PromptFile } from '#shared/ipc/replies';
import type { Models } from '../../../models/models';
import { toModelPrompt } from '../../../models/request/model-messages';
import { promptFor } from '../../../models/request/prompt-for';
import { attachmentName } from '../../../store/library/attachments';
import { randomId } from '../../../system/hash';
import type { Requests } from './requests';

const UNWRITTEN = '[Your next prompt]';

/** Makes the request that sending a draft would, on a copy of the chat, and sends nothing. */
export async function inspect(
  { requests, models }: { requests: Requests; models: Models },
  chat: Chat,
  draft: { text: string; files: PromptFile[] },
  isTemporary?: boolean,
): Promise<Inspection> {
  const unsaved = new Map<string, Uint8Array>();
  const attachments = draft.files.map(({ bytes, ...file }) => {
    if (!bytes) return file;
    const name = attachmentName(file.name, bytes);
    unsaved.set(name, bytes);
    return { ...file, file: name };
  });
  const isWritten = Boolean(draft.text.trim()) || attachments.length > 0;
  const id = randomId();
  const time = new Date().toISOString();
  const message = {
    id,
    role: 'user' as const,
    content: isWritten ? draft.text : UNWRITTEN,
    attachments,
    time,
  };
  const asked = applyEdit(chat, { type: 'prompt', message }, time);
  const request = await requests.whole(requestFor(asked, id), isTemporary);

  const model = chat.settings?.model && (await models.open(chat.settings.model));
  const read = async (file: string): Promise<Uint8Array> =>
    unsaved.get(file) ?? requests.readAttachment(chat.id, file);
  const hasTools = Boolean(request.sections?.some(({ kind, text }) => kind === 'tools' && text));
  const { messages } = await (model
    ? promptFor(model, request, read, { hasTools })
    : toModelPrompt(request, { read, accepts: () => true }));
  // These join the system prompt, after the sections.
  const opening = takeWhile(request.messages, ({ role }) => role === 'system');
  return {
    sections: request.sections ?? [],
    messages: [...opening, ...messages].map(shown),
    messageTokens: sumBy(isWritten ? request.messages : request.messages.slice(0, -1), messageTokens),
  };
}

function shown({ role, content }: { role: string; content: ModelMessage['content'] }): InspectedMessage {
  const parts = typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
  const texts = parts.flatMap((part) => {
    if (part.type === 'file') return [];
    return 'text' in part ? part.text : JSON.stringify(part, null, 2);
  });
  const text = texts.join('\n\n');
  const images = parts.filter(({ type }) => type === 'file').map(() => ({ data: '' }));
  const tokens = messageTokens({ id: '', parent: null, role: 'user', content: text, images });
  return { role, text, images: images.length, tokens };
}
