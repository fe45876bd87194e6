// A prompt may carry passages of other chats, as attachments that have an `excerpt`. They are quotations.
import { localTime } from '../base/text';
import { linkedMessage, messageLink } from './message-link';
import type { Attachment, Message } from './schema';

type Holder = Pick<Message, 'attachments'>;
export type Excerpt = Attachment & { excerpt: NonNullable<Attachment['excerpt']> };

/** A part of a chat, as `recall` gives one. */
export interface Recalled {
  id: string;
  message?: string | null;
  title: string;
  date: string;
  text: string;
}

export const isExcerpt = <File extends Attachment>(file: File): file is File & Excerpt =>
  file.excerpt !== undefined;
export const excerptsIn = ({ attachments = [] }: Holder): Excerpt[] => attachments.filter(isExcerpt);

/** Undefined once its words have been left out. */
export const sourceOf = ({ excerpt }: Attachment): ReturnType<typeof linkedMessage> =>
  linkedMessage(excerpt?.url ?? '');

export function excerptFrom({ id, message, title, date, text }: Recalled, isPrivate = false): Excerpt {
  const excerpt = { url: messageLink(id, message), date, ...(isPrivate && { private: true }) };
  return { name: title, media_type: 'text/plain', text, excerpt };
}

/** Each keeps its number and loses all else, the title too. Returns the same message if none goes. */
export function withoutExcerpts<Said extends Holder>(
  message: Said,
  goes: (file: Excerpt) => boolean,
  mark?: { erased: true },
): Said {
  const going = new Set<Attachment>(excerptsIn(message).filter(goes));
  if (going.size === 0) return message;
  const blank = ({ excerpt }: Attachment): Excerpt => ({
    name: 'A passage that is left out',
    media_type: 'text/plain',
    excerpt: { number: excerpt?.number, ...mark },
  });
  return {
    ...message,
    attachments: message.attachments?.map((file) => (going.has(file) ? blank(file) : file)),
  };
}

/** Numbers run on along a branch, so that a later reply can cite an earlier prompt's passage. */
export function withNumbers<Said extends Holder>(prompt: Said, earlier: () => Holder[]): Said {
  if (excerptsIn(prompt).length === 0) return prompt;
  let number = earlier()
    .flatMap(excerptsIn)
    .reduce((last, { excerpt }) => Math.max(last, excerpt.number ?? 0), 0);
  const attachments = prompt.attachments?.map((file) =>
    file.excerpt ? { ...file, excerpt: { ...file.excerpt, number: ++number } } : file,
  );
  return { ...prompt, attachments };
}

/** The numbers of the passages whose words are in a request, by their prompt. */
export function citableIn(messages: Message[]): Message['citable'] {
  const entries = messages.flatMap((message) => {
    const numbers = excerptsIn(message).flatMap(({ text, excerpt }) => (text && excerpt.number) || []);
    return numbers.length > 0 ? [[message.id, numbers] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export const dayOf = (time: string): string => localTime(time).slice(0, 10);

const headingOf = ({ name, excerpt: { date } }: Excerpt): string =>
  date ? `From the chat "${name}", ${dayOf(date)}` : name;

const HOW_TO_CITE =
  'Use these passages for what follows. After each claim, cite its passage by number in square brackets. ' +
  'If passages disagree, say so and give the date of each. If they do not hold an answer, say so.';

/** What a model reads ahead of the prompt's own words. Empty if there are no passages. */
export function excerptsText(prompt: Pick<Message, 'attachments' | 'time'>): string {
  const passages = excerptsIn(prompt).map((file) =>
    `[${file.excerpt.number ?? 0}] ${headingOf(file)}\n${file.text ?? ''}`.trim(),
  );
  if (passages.length === 0) return '';
  const today = prompt.time ? ` Today is ${dayOf(prompt.time)}.` : '';
  return [`Here are passages from my earlier chats.${today}`, ...passages, HOW_TO_CITE].join('\n\n');
}

/** For a coding agent, which can read on with the command. */
export function handOverOf(excerpts: Excerpt[], task: string): string {
  return [
    '# Context from my earlier chats',
    ...excerpts.flatMap((file) => [
      `## ${headingOf(file)}`,
      ...(file.excerpt.private ? [] : [`The whole chat: \`backscroll show ${sourceOf(file)?.chat}\``]),
      file.text ?? '',
    ]),
    ...(task.trim() ? ['# What to do', task] : []),
  ].join('\n\n');
}
