import { extname } from 'node:path';
import type { Chat, Message } from '#shared/chat/schema';
import { hashOf } from '../../system/hash';
import { fenced } from '../reading/parts';
import { titled } from './names';
import {
  byline,
  filesOf,
  isPicture,
  isWebAddress,
  type MessageFile,
  messagesOf,
  paragraphs,
  SPEAKERS,
} from './parts';
import type { OutputFile, ReadAttachment, Writer } from './writer';

const place = titled('md');

export const markdown: Writer = {
  place,
  files(chat, copy, read) {
    const attachments: OutputFile[] = [];
    function link(file: MessageFile): string {
      if (!file.bytes) return named(file);
      const path = attachmentPlace(file, file.bytes);
      attachments.push({ path, data: file.bytes, isOptional: true });
      return `${isPicture(file) ? '!' : ''}[${literal(file.name)}](${path})`;
    }
    const data = markdownOf(chat, read, link);
    return [...attachments, { path: place(chat, copy), data }];
  },
};

const named = ({ name }: MessageFile): string => `Attached: ${literal(name)}`;

/** With the chat alone, its files are only named. */
export function markdownOf(chat: Chat, read: ReadAttachment = () => undefined, link = named): string {
  const sections = messagesOf(chat).map((message) =>
    paragraphs([`## ${SPEAKERS[message.role]}`, body(message), ...filesOf(message, read).map(link)]),
  );
  return `${paragraphs([`# ${literal(chat.title)}`, literal(byline(chat)), ...sections])}\n`;
}

/** Named by content, so that chats and exports can share one folder of them. */
function attachmentPlace(file: MessageFile, bytes: Buffer): string {
  const extension = isPicture(file) ? file.mediaType.replace('image/', '.') : extname(file.name);
  return `attachments/${hashOf(bytes.toString('latin1'))}${/^\.\w{1,10}$/.test(extension) ? extension : ''}`;
}

function body({ role, content, tool_calls = [], sources = [] }: Message): string {
  if (role === 'tool') return fenced(content);
  // A reply that was cut off inside a code block would turn the rest of the chat into code.
  const fence = openFenceIn(content);
  const links = sources
    .filter(({ url }) => isWebAddress(url))
    .map(
      ({ url, title }) => `- [${literal(title || url)}](<${url.replace(/[<>\s\\]/g, encodeURIComponent)}>)`,
    );
  return paragraphs([
    fence ? `${content}\n${fence}` : content,
    ...tool_calls.flatMap((call) => [`Called ${literal(call.name)}:`, fenced(call.arguments)]),
    links.join('\n'),
  ]);
}

/** One line of text that is not Markdown, such as a title. */
function literal(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*[\]<~$]|&(?=#?\w+;)|\b_|_\b|(?<= )#/g, '\\$&');
}

/** The fence that would close the code block in which some Markdown ends, if it ends in one. */
export function openFenceIn(markdown: string): string | undefined {
  let open: string | undefined;
  for (const [, indent = '', fence = '', rest = ''] of markdown.matchAll(/^( {0,3})(`{3,}|~{3,})(.*)/gm)) {
    if (!open) open = fence.startsWith('`') && rest.includes('`') ? undefined : indent + fence;
    else if (fence.startsWith(open.trim()) && !rest.trim()) open = undefined;
  }
  return open;
}
