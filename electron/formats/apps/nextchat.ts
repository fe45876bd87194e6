import { escapeRegExp } from 'es-toolkit';
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { backupReader } from '../reading/many-chats';
import { HIDDEN, imagesIn, speakerOf, spokenBy, wordsIn } from '../reading/parts';
import type { SourceMessage } from '../reading/reader';
import { asTime, isoTime } from '../reading/times';
import { toChat } from '../reading/to-chat';
import { headingIn, sectionsOf, textReader } from '../text/sections';
import { labelOn } from '../text/speakers';
import { timesInOneLocale } from '../web/localised-time';

export const nextChat = backupReader(
  'a NextChat backup',
  (record) => 'chat-next-web-store' in record,
  (record) =>
    asRecords(asRecord(record['chat-next-web-store']).sessions).map((session) => ({
      agent: 'nextchat',
      sourceId: asText(session.id),
      title: asText(session.topic),
      updated: asTime(session.lastUpdate),
      messages: messagesOf(session),
    })),
);

function messagesOf({ messages, lastUpdate }: Loose): SourceMessage[] {
  const entries = asRecords(messages);
  const times = timesInOneLocale(
    entries.map(({ date }) => asText(date) ?? ''),
    isoTime(asTime(lastUpdate)),
  );
  return entries.map((entry, at) => readMessage(entry, times[at]));
}

function readMessage({ id, role, content, model, isError }: Loose, time?: string): SourceMessage {
  // A prompt is marked as an error too when its reply fails.
  if (isError === true && speakerOf(role) === 'assistant') return HIDDEN;
  const attachments = imagesIn(content);
  return spokenBy(role, wordsIn(content), { id: asText(id), time, model: asText(model), attachments });
}

/**
 * The two headings are in the user's language. The reply's names ChatGPT, and the prompt's begins or ends as
 * that does: "Message From You", "Nachricht von dir". Bare names are read as in any transcript.
 */
function headingsIn(text: string): { user: string; assistant: string } | undefined {
  if (!/^# .*\n\n## .{1,40}:\n\n?./.test(text)) return undefined;
  const names = Array.from(text.matchAll(/^## (.{1,40}):\n\n?./gm), ([, name = '']) => name);
  const english = names[0]?.startsWith('Message From ') ? 'Message From ChatGPT' : undefined;
  const assistant = names.find((name) => name.includes('ChatGPT')) ?? english;
  const user = names.find((name) => name !== assistant);
  if (!user || !assistant || labelOn({ text: `## ${user}:`, isCode: false })) return undefined;
  const isAlike = user.slice(0, 2) === assistant.slice(0, 2) || user.slice(-2) === assistant.slice(-2);
  return isAlike || assistant === 'ChatGPT' ? { user, assistant } : undefined;
}

export const nextChatMarkdown = textReader(
  (head) => headingsIn(head) !== undefined,
  (whole, source) => {
    const { user = '', assistant = '' } = headingsIn(whole) ?? {};
    const marker = new RegExp(`^## (?:(${escapeRegExp(user)})|${escapeRegExp(assistant)}):$`);
    const { above, sections } = sectionsOf(whole, marker);
    const messages = sections.map(
      ({ marks: [, isUser], text }): SourceMessage => ({
        role: isUser ? 'user' : 'assistant',
        content: text,
      }),
    );
    return [toChat({ agent: 'nextchat', title: headingIn(above), messages }, source)];
  },
);
