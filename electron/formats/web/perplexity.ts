// The account's export, and the two forms in which browser extensions save one thread. All list exchanges.

import { sortBy } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { jsonIn } from '../reading/neighbours';
import { wordsIn } from '../reading/parts';
import type { PartReader, Reading, RecordReader, Source, SourceMessage } from '../reading/reader';
import { asTime, inUtc, isoTime } from '../reading/times';
import { toChat } from '../reading/to-chat';

const isExchange = (entry: Loose): boolean =>
  'query_str' in entry || ('query' in entry && ('entry_uuid' in entry || 'uuid' in entry));
const isSavedThread = ({ metadata }: Loose): boolean =>
  ['thread_id', 'thread_title'].some((key) => key in asRecord(metadata));

export const perplexity: RecordReader = {
  recognises: (record) =>
    Array.isArray(record.entries)
      ? 'context_uuid' in record || asRecords(record.entries).some(isExchange)
      : isSavedThread(record) && Array.isArray(record.conversations),
  read: (record, source) => readThread(record, source),
};

/** A saved thread calls its exchanges "conversations", so they are handed over one by one. */
export const perplexityExchanges: PartReader = {
  recognises: (record) => isExchange(record) && 'answer' in record,
  async *read(conversations, source) {
    const file = asRecord(await jsonIn(source));
    if (!isSavedThread(file)) throw coded('formUnread');
    yield readThread({ metadata: file.metadata, conversations }, source);
  },
};

const timeIn = (...values: unknown[]): string | undefined => isoTime(inUtc(asTime(values.find(Boolean))));
const timeOf = (entry: Loose): string | undefined =>
  timeIn(entry.created_at, entry.timestamp, entry.entry_created_datetime, entry.updated_datetime);

function readThread(record: Loose, source: Source): Reading {
  const listed = asRecords(record.entries ?? record.conversations);
  const entries = listed.every(timeOf) ? sortBy(listed, [timeOf]) : listed;
  const [first = {}] = entries;
  const facts = { ...record, ...asRecord(record.metadata), ...asRecord(record.thread_metadata) };
  return toChat(
    {
      agent: 'perplexity',
      sourceId: asText(facts.context_uuid ?? first.context_uuid ?? facts.thread_id ?? first.thread_url_slug),
      title: asText(facts.context_title ?? facts.thread_title ?? facts.title ?? first.thread_title),
      date: timeIn(facts.created_at, facts.thread_created_at),
      updated: timeIn(facts.updated_at, facts.thread_updated_at),
      messages: entries.flatMap(readExchange),
    },
    source,
  );
}

function readExchange(entry: Loose): SourceMessage[] {
  const id = asText(entry.entry_uuid ?? entry.uuid);
  const time = timeOf(entry);
  const blocks = asRecords(entry.blocks);
  // The answer is there several times, whole and in pieces, for the page's different uses.
  const written = blocks.filter(({ markdown_block }) => markdown_block);
  const { answer, chunks } = asRecord(
    (written.find(({ intended_usage }) => intended_usage === 'ask_text') ?? written[0])?.markdown_block,
  );
  const pages = [entry.sources, ...blocks.map((block) => asRecord(block.web_result_block).web_results)];
  const sources = pages.flatMap(asRecords).flatMap((page) => {
    const [url, title] = [asText(page.url), asText(page.title ?? page.name)];
    return url ? { url, ...(title && { title }) } : [];
  });
  return [
    { id: id && `${id}/prompt`, role: 'user', content: wordsIn(entry.query ?? entry.query_str), time },
    {
      id,
      role: 'assistant',
      content: asText(entry.answer ?? answer) ?? [chunks].flat().map(asText).join(''),
      time,
      model: asText(entry.model ?? entry.display_model),
      sources,
    },
  ];
}
