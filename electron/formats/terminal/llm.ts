// The logs of the `llm` command. Each form is turned into the rows that `llm logs --json` prints.

import { sortBy } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { asRecords, asText, type Loose } from '#shared/base/json';
import { redact } from '../../system/redaction/redact';
import { openReadOnly } from '../../system/sqlite';
import { reading } from '../agents/database';
import { joinRuns, namedFile, withoutThinking, wordsIn } from '../reading/parts';
import type { FileReader, PartReader, Reading, Source, SourceMessage } from '../reading/reader';
import { asTime, inUtc, isoTime } from '../reading/times';
import { projectAt, toChat } from '../reading/to-chat';
import { sectionsOf, textReader } from '../text/sections';

export const llmJson: PartReader = {
  recognises: (record) =>
    ['prompt', 'response', 'conversation_id', 'datetime_utc'].every((key) => key in record),
  read: readRows,
};

const timeOf = (row: Loose): string | undefined => isoTime(inUtc(asTime(row.datetime_utc)));

async function* readRows(rows: Loose[], source: Source): AsyncGenerator<Reading> {
  const sorted = sortBy(rows, [(row) => timeOf(row) ?? '']);
  for (const exchanges of Map.groupBy(sorted, (row) => asText(row.conversation_id) ?? row).values()) {
    const [{ conversation_id, conversation_name, id } = {}] = exchanges;
    const name = asText(conversation_name);
    const messages = (await Promise.all(exchanges.map(readExchange))).flat();
    yield toChat(
      {
        agent: 'llm',
        sourceId: asText(conversation_id ?? id),
        // It is the first prompt, cut shorter than it need be here.
        title: name?.endsWith('…') ? undefined : name,
        // After a tool's result, a reply goes on in a row that has no prompt.
        messages: joinRuns(messages),
      },
      source,
    );
  }
}

async function readExchange(row: Loose): Promise<SourceMessage[]> {
  const [id, time] = [asText(row.id), timeOf(row)];
  const content = wordsIn(row.prompt).trim();
  const attachments = asRecords(row.attachments).map(({ path, url, type }) =>
    namedFile(projectAt(asText(path ?? url)), type),
  );
  const written = withoutThinking(wordsIn(row.response)).trim();
  // Only a tool's result is answered with no prompt, and the answer may repeat what the tool has read.
  const hidden = !content && attachments.length === 0;
  const reply = hidden ? await redact(written) : written;
  return [
    {
      id: id && `${id}/prompt`,
      role: 'user',
      content,
      time,
      attachments,
      hidden,
    },
    { id, role: 'assistant', content: reply, time, model: asText(row.resolved_model ?? row.model) },
  ];
}

/** By a table that each needs. Newer versions write turns, and leave their earlier responses where they are. */
const EXCHANGES = {
  responses: `SELECT id, id AS owner, conversation_id, model, prompt, response, datetime_utc FROM responses`,
  turn_search: `SELECT turns.id, parent_message_hash AS owner, thread_id AS conversation_id,
      coalesce(resolved_model, model) AS model, prompt, response, datetime_utc
    FROM turns LEFT JOIN turn_search ON turn_id = turns.id`,
};
const ATTACHMENTS = {
  prompt_attachments: `SELECT response_id AS owner, type, path, url
    FROM prompt_attachments JOIN attachments ON id = attachment_id`,
  part_attachments: `SELECT message_hash AS owner, attachments.type, path, url
    FROM part_attachments JOIN parts ON parts.id = part_id JOIN attachments ON attachments.id = attachment_id
    WHERE parts.type != 'tool_result'`,
};

export const llmDatabase: FileReader = {
  recognises: ({ head }) => head.startsWith('SQLite format 3\0') && head.includes('_llm_migrations'),
  async *read(source) {
    const { location } = source;
    if (!location) throw coded('databasePacked');
    const exchanges = reading(() => {
      using database = openReadOnly(location);
      const has = database.prepare('SELECT 1 FROM sqlite_master WHERE name = ?');
      const rowsOf = (queries: Record<string, string>): Loose[] =>
        Object.entries(queries).flatMap(([table, query]) =>
          has.get(table) ? database.prepare(query).all() : [],
        );
      const files = Map.groupBy(rowsOf(ATTACHMENTS), ({ owner }) => owner);
      return rowsOf(EXCHANGES).map((row) => ({ ...row, attachments: files.get(row.owner) }));
    });
    yield* readRows(exchanges, source);
  },
};

/** `llm logs -c` names the conversation and the model only once. */
const EXCHANGE = /^# (\d{4}-\d\d-\d\dT[\d:]{8})(?: +conversation: (\w+)(?: id: (\w+))?)?$/;
const BESIDE_PROMPT =
  /^(## (Options|System|Schema|Reasoning)|### (Prompt fragments|System fragments|Tools|Tool results|Attachments)):?$/;
const TOOL_TRAFFIC = /^(?:### Tool (?:calls|results)\n+(?:(?:- \*\*\S+\*\*: `| {4}).*\n*)*)+/;
const USAGE = /(?:^|\n)## Token usage:?\n+(?:[\d,]+ (?:input|output)|Duration: ).*(?:\n.*){0,30}$/;

export const llmMarkdown = textReader(
  (head) => Boolean(EXCHANGE.exec(head.split('\n', 1)[0]?.trimEnd() ?? '')?.[2]),
  (whole, source) => {
    let [conversation_id, model]: (string | undefined)[] = [];
    const rows = sectionsOf(whole, EXCHANGE).sections.map(({ marks: [, time, conversation, id], text }) => {
      const [, facts = '', asked = '', answered = ''] =
        /^(.*?)^## Prompt:? *$(.*?)(?:^## Response:? *$(.*))?$(?!.)/ms.exec(text) ?? [];
      conversation_id = conversation ?? conversation_id;
      model = /\*\*([^*]+)\*\*\)?\s*$/.exec(facts)?.[1] ?? model;
      const { above: prompt, sections } = sectionsOf(asked, BESIDE_PROMPT);
      const listed = sections.find(({ marks }) => marks[3] === 'Attachments')?.text ?? '';
      const files = listed.matchAll(/^\d+\. \*\*(.+)\*\*: `?([^`\n]+)/gm);
      return {
        id,
        conversation_id,
        model,
        datetime_utc: time,
        prompt: prompt === '-- none --' ? '' : prompt,
        response: answered.trim().replace(USAGE, '').replace(TOOL_TRAFFIC, ''),
        attachments: Array.from(files, ([, type, path]) => ({ type, path })),
      };
    });
    return readRows(rows, source);
  },
);
