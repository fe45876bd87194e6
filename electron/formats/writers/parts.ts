// What the writers take from a chat.

import { localTime } from '#shared/base/text';
import { agentLabel } from '#shared/chat/agents';
import type { Chat, Message, Role } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import type { ReadAttachment } from './writer';

export const SPEAKERS: Record<Role, string> = {
  user: 'User',
  assistant: 'Assistant',
  tool: 'Tool',
  system: 'System',
};

export interface MessageFile {
  name: string;
  mediaType: string;
  /** Absent when only its name or address is known. */
  bytes?: Buffer;
}

/** The active branch, without replies that failed before their first word. */
export function messagesOf(chat: Chat): Message[] {
  return activePath(chat).filter(
    ({ role, content, attachments, images, tool_calls }) =>
      content.trim() || role === 'tool' || attachments?.length || images?.length || tool_calls?.length,
  );
}

/** Attachments and inline images alike. */
export function filesOf({ images = [], attachments = [] }: Message, read: ReadAttachment): MessageFile[] {
  return [
    ...images.map(({ data, media_type: mediaType = 'image/png', is_url }) =>
      is_url ? { name: data, mediaType } : { name: 'Image', mediaType, bytes: Buffer.from(data, 'base64') },
    ),
    ...attachments.map(({ name, media_type, file }) => ({
      name,
      mediaType: media_type,
      bytes: file ? read(file) : undefined,
    })),
  ];
}

/** Only the kinds that every model takes and that cannot hold a script. */
export function isPicture({ mediaType }: Pick<MessageFile, 'mediaType'>): boolean {
  return /^image\/(png|jpeg|gif|webp)$/.test(mediaType);
}

export function dataUrl(mediaType: string, bytes: Buffer): string {
  return `data:${mediaType};base64,${bytes.toString('base64')}`;
}

/** For tools whose messages hold pictures but no documents: those join the text, as a model would read them. */
export function textAndImages(
  message: Message,
  read: ReadAttachment,
): { text: string; images: NonNullable<Message['images']> } {
  const texts = [message.content];
  const images = [...(message.images ?? [])];
  for (const { name, media_type, file, text } of message.attachments ?? []) {
    const bytes = file && isPicture({ mediaType: media_type }) && read(file);
    if (bytes) images.push({ data: bytes.toString('base64'), media_type, is_url: false });
    else texts.push(`[Attached: ${name}]${text ? `\n${text}` : ''}`);
  }
  return { text: paragraphs(texts), images };
}

export function paragraphs(texts: (string | undefined | false)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

export function shownTime(time: string): string {
  return localTime(time).slice(0, 16).replace('T', ' ');
}

/** Where and when a chat took place, for the line under its title. */
export function byline({ agent, project, date }: Chat): string {
  return [agentLabel(agent), project, shownTime(date)].filter(Boolean).join(' · ');
}

export function isWebAddress(url: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(url);
}
