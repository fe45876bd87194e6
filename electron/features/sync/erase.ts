import { isDeepStrictEqual } from 'node:util';
import { escapeRegExp, mapValues, pick } from 'es-toolkit';
import { isRecord } from '#shared/base/json';
import { CHAT_CHOICES, type Choices, choose, SUMMARY_CHOICES } from '#shared/chat/choices';
import type { Attachment, Chat, Message, Summary } from '#shared/chat/schema';
import { keyOfFile, markForErasing } from '../../store/backups/backup-places';
import { encodeChat } from '../../store/chats/codec';
import { withErasure } from '../../store/chats/erasure';
import { saveAttachment } from '../../store/library/attachments';
import { loadChat } from '../../store/library/index-files';
import type { Locked } from '../../store/library/library';
import { attachmentsOf, readOwnFile, removeOwnFile, writeOwnFile } from '../../store/library/own-files';
import { writeOne } from '../../store/library/save';
import { REDACTED } from '../../system/redaction/redact';
import { erasePrompts } from '../prompts/history';
import { findingId, plainText, secretsIn, textsIn, textsOfFile, withoutInTitle } from './secrets';

/** Ids and the like may happen to hold a short password's characters. */
const STRUCTURE =
  /^(id|parent|leaf|after|role|kind|file|hash|removed|replaces|source_hash|tool_call_id|time|date|updated|\w+_at)$/;

/** Erases these findings from a note or a skill. */
export async function eraseFromFile(library: Locked, path: string, ids: Set<string>): Promise<void> {
  const file = readOwnFile(library, path);
  const secrets = await chosen(path, textsOfFile(path, file?.bytes), ids);
  if (!file || secrets.length === 0) return;
  await writeOwnFile(library, path, eraserOf(secrets)(plainText(file.bytes) ?? ''), file.stamp);
  await markForErasing(library, [keyOfFile(path)]);
}

/** Erases these findings wherever the chat repeats them, its attachments included. */
export async function eraseFromChat(library: Locked, id: string, ids: Set<string>): Promise<void> {
  const chat = loadChat(library, id)?.chat;
  if (!chat) return;
  const texts = new Map<string, string | undefined>();
  const inFiles = attachmentsOf(chat).flatMap((path) => {
    const bytes = readOwnFile(library, path)?.bytes;
    texts.set(path, bytes && plainText(bytes));
    return textsOfFile(path, bytes);
  });
  const secrets = await chosen(id, [...textsIn(encodeChat(chat)), ...inFiles], ids);
  if (secrets.length === 0) return;
  const erase = eraserOf(secrets);

  const replaced = new Map<string, string>();
  for (const [path, text] of texts) {
    if (text && erase(text) !== text)
      replaced.set(path, await saveAttachment(library, id, path, Buffer.from(erase(text))));
  }
  const withCleanFile = ({ file, ...rest }: Attachment): Attachment => {
    // A PDF or Word file cannot be mended, so only its text is kept.
    const isTainted = rest.text !== undefined && erase(rest.text) !== rest.text;
    const clean = replaced.get(`attachments/${id}/${file}`) ?? (isTainted ? undefined : file);
    return clean ? { ...rest, file: clean } : rest;
  };
  const touched: Message[] = [];
  const cleanMessage = (message: Message): Message => {
    const attachments = message.attachments && { attachments: message.attachments.map(withCleanFile) };
    const clean = mapTexts({ ...message, ...attachments }, erase);
    if (isDeepStrictEqual(clean, message)) return message;
    touched.push(message);
    // It is signed over the old text.
    const { provider_state: _, ...unsigned } = clean;
    return withErasure(unsigned, message);
  };
  const apply = (current: Chat | undefined): Chat | undefined =>
    current && { ...cleanHead(current, secrets), messages: current.messages.map(cleanMessage) };

  const after = await writeOne(library, { id, apply });
  const kept = new Set(attachmentsOf(after ?? chat));
  for (const path of texts.keys()) if (!kept.has(path)) await removeOwnFile(library, path);
  await erasePrompts(library, [{ ...chat, messages: touched }]);
  // Its earlier versions hold the secret. The next backup has it as it is now.
  await markForErasing(library, [id]);
}

/** What changes counts as set by the user, so that it wins later merges. */
function cleanHead(chat: Chat, secrets: string[]): Chat {
  const now = new Date().toISOString();
  const title = secrets.reduce(withoutInTitle, chat.title);
  const clean: Chat = mapTexts({ ...chat, title, messages: [] }, eraserOf(secrets));
  const rechoose = <Item extends Chat | Summary>(kind: Choices<Item>, before: Item, after: Item): Item => {
    const changed = kind.fields.filter((field) => !isDeepStrictEqual(before[field], after[field]));
    return choose(kind, { ...after, ...pick(before, changed) }, pick(after, changed) as Partial<Item>, now);
  };
  clean.summaries &&= clean.summaries.map((each, at) =>
    rechoose(SUMMARY_CHOICES, chat.summaries?.[at] ?? each, each),
  );
  return rechoose(CHAT_CHOICES, chat, clean);
}

/** The longest first, since one may hold another. */
async function chosen(place: string, texts: string[], ids: Set<string>): Promise<string[]> {
  return [...(await secretsIn(texts)).keys()]
    .filter((secret) => ids.has(findingId(place, secret)))
    .sort((a, b) => b.length - a.length);
}

function eraserOf(secrets: string[]): (text: string) => string {
  const forms = secrets.flatMap((secret) => [JSON.stringify(secret).slice(1, -1), secret]);
  // A short password may also be part of an ordinary word.
  const patterns = forms.map((form) =>
    form.length < 12 ? `(?<!(?<!\\\\)[A-Za-z0-9])${escapeRegExp(form)}(?![A-Za-z0-9])` : escapeRegExp(form),
  );
  const pattern = new RegExp(patterns.join('|'), 'g');
  return (text) => text.replace(pattern, REDACTED);
}

function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as Value;
  if (!isRecord(value)) return value;
  return mapValues(value, (item, key) =>
    STRUCTURE.test(String(key)) ? item : mapTexts(item, change),
  ) as Value;
}
