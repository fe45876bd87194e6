// Browser extensions that save one chat from its page, in forms that speakers' labels do not tell.

import { asList, asRecord, asRecords, asText } from '#shared/base/json';
import { leftOut, speakerOf, wordsIn } from '../reading/parts';
import type { SourceChat, SourceMessage } from '../reading/reader';
import { chatReader, toChat } from '../reading/to-chat';
import { timesInOneLocale } from '../web/localised-time';
import { extensionTimes, siteOf } from './exporters';
import { frontMatterOf, sectionsOf, textReader } from './sections';

const SAYERS = new Map<unknown, string>([
  ['Prompt', 'user'],
  ['Response', 'assistant'],
]);

function said(speaker: unknown, words: unknown): SourceMessage {
  const role = speakerOf(SAYERS.get(speaker) ?? speaker);
  return role ? { role, content: wordsIn(words).trim() } : leftOut(speaker, words);
}

/** ChatGPT Exporter, and its siblings for other sites. Their Markdown is read as any transcript is. */
export const exporterJson = chatReader(
  ({ messages }) => asRecords(messages).some((each) => 'role' in each && 'say' in each),
  ({ metadata, messages }) => {
    const { title, link, dates, powered_by } = asRecord(metadata);
    const site = /^(ChatGPT|Claude|Gemini|Grok)\b/.exec(asText(powered_by) ?? '')?.[1]?.toLowerCase();
    const [date, updated] = extensionTimes((name) => asText(asRecord(dates)[name]));
    const entries = asRecords(messages);
    const times = timesInOneLocale(
      entries.map(({ time }) => asText(time) ?? ''),
      date,
    );
    return {
      agent: siteOf(asText(link)) ?? site ?? 'text',
      title: asText(title),
      date,
      updated,
      messages: entries.map(({ role, say }, at) => ({ ...said(role, say), time: times[at] })),
    };
  },
);

/** AI Chat Exporter's facts are the same in both of its forms. The date is that of the export. */
function chatOf(field: (name: string) => unknown, tags: unknown[], messages: SourceMessage[]): SourceChat {
  return {
    agent: siteOf(asText(field('url'))) ?? 'text',
    title: asText(field('title')),
    date: asText(field('date'))?.replace(/T(\d\d)-(\d\d)-(\d\d)(?:-UTC)?/, 'T$1:$2:$3'),
    tags: [...new Set(tags.flatMap((tag) => asText(tag)?.trim() || []))],
    messages,
  };
}

export const aiChatExporterJson = chatReader(
  (record) => 'exporter' in record && asRecords(record.messages).some((each) => 'author' in each),
  (record) => {
    const messages = asRecords(record.messages).map(({ author, content }) => said(author, content));
    return chatOf((name) => record[name], asList(record.tags), messages);
  },
);

const QUOTATION = /^(?:>.*(?:\n|$))*/;
const SAID = /^\s*###### \w+ said:\n/;
const TOP_LINK = /(?:^|\n)(?:___|---)\s+#+ \[top\]\(#[\w-]+\)\s*$/;

export const aiChatExporterMarkdown = textReader(
  (head) => frontMatterOf(head).field('exporter') !== undefined && /#chat-1\)|^###? chat-1\s*$/m.test(head),
  (whole, source) => {
    const { body, field } = frontMatterOf(whole);
    const messages = sectionsOf(body, /^###? chat-\d+$/).sections.flatMap(({ text }) => {
      const [prompt = ''] = QUOTATION.exec(text) ?? [];
      const reply = text.slice(prompt.length).replace(TOP_LINK, '').replace(SAID, '');
      return [said('user', prompt.replace(/^> ?/gm, '')), said('assistant', reply)];
    });
    return [toChat(chatOf(field, field('tags')?.split(/[[\],"]/) ?? [], messages), source)];
  },
);
