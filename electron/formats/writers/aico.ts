import { chunk } from 'es-toolkit';
import type { Chat, Message } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import { buildContext } from '#shared/context/build-context';
import { outlineOf } from '#shared/context/outline';
import { SHARD_SIZE } from '../terminal/aico';
import { nameOf } from './names';
import { paragraphs } from './parts';
import { jsonLinesText, jsonText, type Writer } from './writer';

/** aico pairs messages by position, and providers refuse an empty one. */
const NO_TEXT = '(no text)';

/** A project folder for each chat, in the shared-history layout, which is the one that every recent aico opens. */
export const aico: Writer = {
  place: nameOf,
  files(chat, copy) {
    const name = nameOf(chat, copy);
    const path = activePath(chat);
    const { exchanges, start } = buildContext(outlineOf(chat));
    const model = modelOf(chat, path);
    const records = exchanges.flatMap((exchange) => {
      const members = path.slice(exchange.start, exchange.end);
      const prompt = members.find(({ role }) => role === 'user');
      const replies = members.filter(({ role, content }) => role !== 'user' && role !== 'tool' && content);
      const isUnanswered = replies.length === 0 && exchange.end === path.length;
      return [promptRecord(prompt, chat), ...(isUnanswered ? [] : [replyRecord(replies, chat, model)])];
    });
    const view = {
      model,
      context_files: [],
      message_indices: [...records.keys()],
      history_start_pair: exchanges.filter((exchange) => exchange.start < start).length,
      excluded_pairs: exchanges.flatMap(({ excluded }, pair) => (excluded ? [pair] : [])),
      created_at: new Date(chat.date).toISOString(),
    };
    const viewPath = `.aico/sessions/${name}.json`;
    return [
      ...chunk(records, SHARD_SIZE).map((shard, number) => ({
        path: `${name}/.aico/history/${number * SHARD_SIZE}.jsonl`,
        data: jsonLinesText(shard),
      })),
      { path: `${name}/${viewPath}`, data: jsonText(view) },
      { path: `${name}/.aico/.gitignore`, data: '*\n' },
      {
        path: `${name}/.ai_session.json`,
        data: jsonText({ type: 'aico_session_pointer_v1', path: viewPath }),
      },
    ];
  },
};

/** aico names a model as `provider/model`, and needs one to open a session. */
function modelOf(chat: Chat, path: Message[]): string {
  const { provider, model = 'openai/gpt-4o' } =
    chat.settings?.model ?? path.findLast((message) => message.model) ?? {};
  return provider === 'openrouter' || !model.includes('/') ? `${provider ?? 'openai'}/${model}` : model;
}

function record(role: string, content: string | undefined, time: string): object {
  return { role, content: content || NO_TEXT, mode: 'conversation', timestamp: new Date(time).toISOString() };
}

function promptRecord(prompt: Message | undefined, chat: Chat): object {
  return {
    ...record('user', prompt?.content, prompt?.time ?? chat.date),
    passthrough: false,
    piped_content: paragraphs(prompt?.attachments?.map(({ text }) => text) ?? []) || undefined,
  };
}

function replyRecord(replies: Message[], chat: Chat, defaultModel: string): object {
  const { time = chat.date, model = defaultModel, usage } = replies.at(-1) ?? {};
  const { input = 0, output = 0, cost } = usage ?? {};
  return {
    ...record('assistant', paragraphs(replies.map(({ content }) => content)), time),
    model,
    duration_ms: 0,
    token_usage: usage && { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    cost,
  };
}
