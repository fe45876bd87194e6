// Some exchanges of a chat, for other people. The part is put together once, from named fields alone, as plain
// prompts and replies. So every format holds what the preview showed, and a new field never leaks.

import { join, resolve } from 'node:path';
import { coded } from '#shared/base/errors';
import { isExcerpt } from '#shared/chat/excerpts';
import type { Chat, Message } from '#shared/chat/schema';
import { titleFrom } from '#shared/chat/title';
import { activePath } from '#shared/chat/tree';
import { isQuotation, isTitleExcluded } from '#shared/chat/withheld';
import { exchangesOf } from '#shared/context/exchanges';
import type { ExportReport } from '#shared/export';
import type { SharedPart, SharePreview } from '#shared/ipc/export';
import { fenced } from '../../formats/reading/parts';
import { withActionsInText } from '../../formats/writers/actions';
import { markdownOf, openFenceIn } from '../../formats/writers/markdown';
import { isPicture, messagesOf, paragraphs } from '../../formats/writers/parts';
import { newChat } from '../../store/chats/new-chat';
import { attachmentIfAny } from '../../store/library/attachments';
import type { Library } from '../../store/library/library';
import { readChat } from '../../store/library/save';
import { isPrivateChat } from '../../store/privacy/privacy';
import { seenBy, titleWithoutSecrets, withoutSecrets } from '../../store/privacy/visibility';
import { hashOf } from '../../system/hash';
import { destinationFor, type Format } from './destination';
import { OutputFolder } from './output-folder';

/** The id of each exchange's first message, and how it begins. */
export async function exchangesToShare(
  library: Library,
  id: string,
): Promise<{ id: string; text: string }[]> {
  return exchangesIn(await readChat(library, id)).flatMap(([first]) =>
    first ? { id: first.id, text: titleFrom(first.content) } : [],
  );
}

function exchangesIn(chat: Chat): Message[][] {
  const path = activePath(chat).filter(({ role }) => role !== 'system');
  return exchangesOf(path).map(({ start, end }) => path.slice(start, end));
}

export async function previewShare(library: Library, part: SharedPart): Promise<SharePreview> {
  const { chat, redacted } = await partOf(library, part);
  const markdown = markdownOf(chat);
  return { markdown, version: hashOf(markdown), redacted, isPrivate: isPrivateChat(library, part.chat) };
}

/** It refuses if the part is no longer what was previewed. */
export async function saveShare(
  library: Library,
  { part, version, format, out }: { part: SharedPart; version: string; format: Format; out: string },
): Promise<ExportReport> {
  const { chat } = await partOf(library, part);
  if (hashOf(markdownOf(chat)) !== version) throw coded('shareOutdated');
  const folder = await OutputFolder.open(resolve(out), library);
  const destination = await destinationFor(format, folder);
  const place = await destination.add(chat, (file) => attachmentIfAny(library, part.chat, file));
  await folder.sync();
  return { exported: 1, path: join(folder.path, place), failed: [], cancelled: false };
}

async function partOf(library: Library, part: SharedPart): Promise<{ chat: Chat; redacted: boolean }> {
  const stored = await readChat(library, part.chat);
  const asked = new Set(part.include);
  const said = {
    ...stored,
    messages: asked.has('tools') ? stored.messages.map(withActionsInText) : stored.messages,
  };
  // Even when asked for, another chat's text is shown only while that chat is not private.
  const whole = asked.has('quoted') ? seenBy(library, 'provider', said) : seenBy(library, 'page', said);
  const ticked = new Set(part.exchanges);
  const chosen = exchangesIn(whole)
    .filter(([first]) => ticked.has(first?.id ?? ''))
    .flat();

  let redacted = false;
  async function clean(text: string): Promise<string> {
    const cleaned = asked.has('secrets') ? text : await withoutSecrets(text);
    redacted ||= cleaned !== text;
    return cleaned;
  }
  const messages: Message[] = [];
  for (const message of chosen) {
    const role = message.role === 'user' ? 'user' : 'assistant';
    const content = await textOf(message, asked, clean);
    const attachments = await Promise.all(
      (message.attachments ?? [])
        .filter((file) => !isExcerpt(file) && (message.role !== 'tool' || asked.has('tools')))
        .map(async ({ name, media_type, file }) => ({
          name: await clean(name),
          media_type,
          // Nothing can redact a document, so it is only named.
          file: isPicture({ mediaType: media_type }) ? file : undefined,
        })),
    );
    const sources = await Promise.all(
      (message.role === 'assistant' ? (message.sources ?? []) : []).map(async ({ url, title }) => ({
        url: await clean(url),
        title: title && (await clean(title)),
      })),
    );
    const images = message.role === 'user' ? (message.images?.filter(({ is_url }) => !is_url) ?? []) : [];
    const last = messages.at(-1);
    // The steps of one answer read as one reply.
    if (role === 'assistant' && last?.role === 'assistant') {
      last.content = paragraphs([last.content, content]);
      last.attachments?.push(...attachments);
      last.sources?.push(...sources);
    } else
      messages.push({
        id: message.id,
        parent: last?.id ?? null,
        role,
        content,
        attachments,
        sources,
        images,
      });
  }

  const shared = new Set(chosen.map(({ id }) => id));
  const left = new Set(
    activePath(whole).flatMap(({ id, role }) => (shared.has(id) || role === 'system' ? [] : id)),
  );
  const named = isTitleExcluded(whole, left)
    ? titleFrom(messages[0]?.content ?? '')
    : asked.has('secrets')
      ? whole.title
      : await titleWithoutSecrets(whole);
  const { agent, date } = whole;
  const leaf = messages.at(-1)?.id ?? null;
  const chat = { ...newChat(''), title: named, agent, date: chosen[0]?.time ?? date, messages, leaf };
  if (messagesOf(chat).length === 0) throw coded('shareEmpty');
  return { chat, redacted };
}

/** Each text is cleaned before it is wrapped, since a secret is known by what stands around it. */
async function textOf(
  message: Message,
  asked: Set<SharedPart['include'][number]>,
  clean: (text: string) => Promise<string>,
): Promise<string> {
  const { role, name, reasoning, tool_calls = [], attachments = [] } = message;
  const labelled = async (label: string, text: string): Promise<string> =>
    `${await clean(label)}:\n\n${fenced(await clean(text))}`;
  if (role === 'tool') {
    const isWanted = asked.has('tools') || (asked.has('quoted') && isQuotation(message));
    return isWanted ? labelled(name ? `Result of ${name}` : 'Result', message.content) : '';
  }
  const content = await clean(message.content);
  const passages = attachments.filter(isExcerpt).filter(({ text, excerpt }) => text && !excerpt.private);
  const thoughts =
    asked.has('reasoning') && reasoning && `Reasoning:\n\n${await clean(reasoning)}`.replace(/^/gm, '> ');
  return paragraphs([
    thoughts,
    ...(await Promise.all(
      passages.map(({ name, text = '', excerpt }) => clean(`[${excerpt.number}] From “${name}”:\n${text}`)),
    )),
    // A step that was cut off inside a code block would turn the next into code.
    [content, role === 'assistant' && openFenceIn(content)].filter(Boolean).join('\n'),
    ...(await Promise.all(
      (asked.has('tools') ? tool_calls : []).map((call) => labelled(`Called ${call.name}`, call.arguments)),
    )),
  ]);
}
