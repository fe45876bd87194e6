// What the messages of many sources have in common.

import mime from 'mime/lite';
import { asList, asRecord, asRecords, asText, isRecord } from '#shared/base/json';
import { parentsFirst } from '#shared/chat/tree';
import type { SourceAttachment, SourceMessage } from './reader';
import { asKeyword } from './times';

export const HIDDEN: SourceMessage = { role: 'system', content: '', hidden: true };

const ROLES = new Map<unknown, 'user' | 'assistant'>([
  ...['user', 'human', 'prompter'].map((name) => [name, 'user'] as const),
  ...['assistant', 'gpt', 'chatgpt', 'model', 'ai', 'bot', 'bard', 'bing'].map(
    (name) => [name, 'assistant'] as const,
  ),
]);

/** Nothing for system prompts and tools. */
export const speakerOf = (name: unknown): 'user' | 'assistant' | undefined =>
  ROLES.get(asText(name)?.normalize('NFKC').replace(/\P{L}/gu, '').toLowerCase());

/** System prompts, reasoning and tool traffic, under the names that sources give them. */
const NOT_SPOKEN =
  /^(system|developer|instruction|tool|function|observation|ipython|environment|reasoning|thinking|critic)/;

export const isKnownRole = (name: unknown): boolean =>
  speakerOf(name) !== undefined || NOT_SPOKEN.test(asKeyword(name) ?? '');

/** Stands for a message that is neither the user's nor the assistant's. */
export function leftOut(role: unknown, content: unknown): SourceMessage {
  if (isKnownRole(role) || !wordsIn(content).trim()) return HIDDEN;
  return { ...HIDDEN, unknownRole: asText(role) ?? '' };
}

/** The words in content that is a string, a part or a list of parts, without reasoning and tool traffic. */
export function wordsIn(content: unknown): string {
  if (typeof content === 'string') return content;
  return asList(isRecord(content) ? (content.parts ?? [content]) : content)
    .flatMap((part) => {
      const { type = 'text', text, thought } = asRecord(part);
      if (thought || !/^(\w+put_)?text$/.test(asKeyword(type) ?? '')) return [];
      return asText(part) ?? asText(text) ?? asText(asRecord(text).value) ?? [];
    })
    .join('\n\n');
}

/** Local models put their reasoning at the start of the reply. */
export const withoutThinking = (reply: string): string =>
  reply.replace(/^\s*<(think(?:ing)?(?:-content-\w+)?)>.*?<\/\1>\s*/s, '');

/** A chat app's message, whoever it is from. Only a reply has a model, and may open with reasoning. */
export function spokenBy(
  speaker: unknown,
  text: string,
  { model, ...more }: Partial<SourceMessage>,
): SourceMessage {
  const role = speakerOf(speaker);
  if (!role) return leftOut(speaker, text);
  return role === 'user'
    ? { role, content: text, ...more }
    : { role, content: withoutThinking(text), model, ...more };
}

export function namedFile(name: unknown, mediaType?: unknown): SourceAttachment {
  const shown = asText(name) ?? 'File';
  const stated = asText(mediaType);
  return { name: shown, media_type: stated?.includes('/') ? stated : mediaTypeOf(shown) };
}

export function base64File(name: unknown, mediaType: unknown, data: unknown): SourceAttachment {
  const encoded = asText(data);
  return {
    ...namedFile(name, mediaType),
    load: encoded ? async () => Buffer.from(encoded, 'base64') : undefined,
  };
}

/** A picture's bytes if its address holds them. A remote one is only named, never fetched. */
export function imageAt(url: unknown, name: unknown = 'Image'): SourceAttachment {
  const [, mediaType = 'image/*', data] = /^data:([^;,]+);base64,(.*)/s.exec(asText(url) ?? '') ?? [];
  return base64File(name, mediaType, data);
}

export function imagesIn(content: unknown): SourceAttachment[] {
  return asRecords(content).flatMap(({ type, image_url, source }) => {
    if (image_url) return imageAt(asRecord(image_url).url ?? image_url);
    const { media_type = 'image/*', data } = asRecord(source);
    return type === 'image' ? base64File('Image', media_type, data) : [];
  });
}

export function fenced(code: string, language = ''): string {
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${/^[\w+#-]*/.exec(language)?.[0].toLowerCase()}\n${code.replace(/\n$/, '')}\n${fence}`;
}

/** A canvas or artifact as part of a reply. One without a language is prose. */
export function documentBlock(title: string, text: string, language?: string): string {
  return `**${title}**\n\n${language === undefined ? text : fenced(text, language)}`;
}

function append(first: SourceMessage, next: SourceMessage, separator: string): void {
  first.content += first.content && next.content ? separator + next.content : next.content;
  first.model ??= next.model;
  first.attachments ??= [];
  first.attachments.push(...(next.attachments ?? []));
  first.sources ??= [];
  first.sources.push(...(next.sources ?? []));
}

/** In a flat list, makes one message of each run by one speaker. */
export function joinRuns(messages: SourceMessage[]): SourceMessage[] {
  const joined: SourceMessage[] = [];
  let last: SourceMessage | undefined;
  for (const message of messages) {
    if (!message.hidden && last?.role === message.role) append(last, message, '\n\n');
    else {
      joined.push(message);
      if (!message.hidden) last = message;
    }
  }
  return joined;
}

export type LinkedMessage = SourceMessage & { id: string; parent: string | null };

/** In a tree, makes one message of a reply's pieces, unless a branch parts them. */
export function joinReplies(nodes: LinkedMessage[], isCutOff: (id: string) => boolean): LinkedMessage[] {
  const children = Map.groupBy(nodes, ({ parent }) => parent);
  const unfinished = new Map<string | null, { reply: LinkedMessage; separator: string } | undefined>();
  return parentsFirst(nodes).map((node) => {
    const open = children.get(node.parent)?.length === 1 ? unfinished.get(node.parent) : undefined;
    if (node.hidden) unfinished.set(node.id, open);
    if (node.hidden || node.role !== 'assistant') return node;
    unfinished.set(node.id, { reply: open?.reply ?? node, separator: isCutOff(node.id) ? '' : '\n\n' });
    if (!open) return node;
    append(open.reply, node, open.separator);
    return { ...node, hidden: true };
  });
}

export const mediaTypeOf = (name: string): string => mime.getType(name) ?? 'application/octet-stream';
