import { z } from 'zod';
import { ACTION_KINDS, KEEP_LEVELS } from './actions';
import { CHAT_ID } from './id';

const time = z.string().refine((text) => !Number.isNaN(Date.parse(text)));

/** When each choice was last made; see `choices.ts`. */
const choiceTimes = z.record(z.string(), time);

export const chatId = z.string().regex(CHAT_ID);

export const attachment = z.looseObject({
  name: z.string(),
  media_type: z.string(),
  /** Its name in `attachments/<chat id>/`. Absent when the source named a file without including it. */
  file: z
    .string()
    .regex(/^[0-9a-f]{16,64}(\.\w{1,10})?$/)
    .optional(),
  /** What a model reads in place of a document. */
  text: z.string().optional(),
  /** It is a passage of another chat, whose title is its `name`. */
  excerpt: z
    .looseObject({
      /** A `messageLink`. */
      url: z.string(),
      date: time,
      /** What a reply cites it by. */
      number: z.int(),
      /** Its chat was private already when the user chose it. */
      private: z.boolean(),
      erased: z.boolean(),
    })
    .partial()
    .optional(),
});

export const usage = z.looseObject({
  input: z.number().optional(),
  output: z.number().optional(),
  cached: z.number().optional(),
  /** In US dollars. */
  cost: z.number().optional(),
  /** The provider gave no count, as when a reply is stopped. */
  estimated: z.boolean().optional(),
});

/** One thing that a coding agent did. */
const action = z.looseObject({
  id: z.string(),
  /** How much of the message's text came before it. */
  at: z.number(),
  kind: z.enum(ACTION_KINDS),
  /** The file, command, pattern, address or task. A path inside the chat's `cwd` is relative to it. */
  target: z.string(),
  /** Absent if it went well. */
  status: z.enum(['failed', 'unfinished']).optional(),
  exit: z.number().optional(),
  /** A subagent did it. */
  delegated: z.boolean().optional(),
  /** Lines. */
  added: z.number().optional(),
  removed: z.number().optional(),
  /** These two are kept only at the level `details`. */
  diff: z.string().optional(),
  output: z.string().optional(),
});

/** A line that a model wrote in a daily log. The chat is named because a fork copies its messages. */
export const logEntry = z.object({ day: z.iso.date(), chat: chatId, text: z.string() });

/** A message's optional fields, in the order in which a chat file lists them. */
export const messageFields = {
  name: z.string(),
  tool_call_id: z.string(),
  tool_calls: z.array(z.looseObject({ id: z.string(), name: z.string(), arguments: z.string() })),
  /** In order. A prompt has those of a turn in which the agent said nothing. */
  actions: z.array(action),
  reasoning: z.string(),
  images: z.array(
    z.looseObject({ data: z.string(), media_type: z.string().optional(), is_url: z.boolean().optional() }),
  ),
  attachments: z.array(attachment),
  sources: z.array(z.looseObject({ url: z.string(), title: z.string().optional() })),
  /** The numbers of the passages that this reply's model was sent, by the prompt that holds them. */
  citable: z.record(z.string(), z.array(z.int())),
  /** What the model added to the daily log here. */
  noted: z.array(logEntry),
  time,
  provider: z.string(),
  model: z.string(),
  usage,
  /** How long the model took. */
  seconds: z.number(),
  /** Absent on a complete reply. */
  status: z.enum(['stopped', 'interrupted', 'failed']),
  error: z.string(),
  excluded: z.boolean(),
  pinned: z.boolean(),
  /** When the user last set `excluded` or `pinned`. */
  marked_at: time,
  set_at: choiceTimes,
  /** Opaque, and sent back only to `provider`. */
  provider_state: z.unknown(),
  /** A hash of an imported message's text as it was last read. */
  source_hash: z.string(),
  /** The texts that it had before secrets were erased from it. */
  erased: z.array(z.looseObject({ length: z.number(), hash: z.string() })),
  /** Hashes of the versions that it had before it was reworded. */
  replaces: z.array(z.string()),
};

export const modelChoice = z.looseObject({ provider: z.string(), model: z.string() });

/** A file that is read afresh for each request, once its `key` and path are confirmed on this machine. */
export const keptFile = z.looseObject({ path: z.string(), key: z.string().optional() });

/** It is sent in place of the messages that it covers. */
export const summary = z.looseObject({
  id: z.string(),
  text: z.string(),
  /** Runs of whole exchanges, each by its first and last message. */
  covers: z.array(z.object({ from: z.string(), to: z.string() })),
  /** A checksum of those messages as they were. */
  digest: z.string(),
  time,
  provider: z.string().optional(),
  model: z.string().optional(),
  undone: z.boolean().optional(),
  /** When the user last set `text` or `undone`. */
  changed_at: time.optional(),
  set_at: choiceTimes.optional(),
});

const chosenTools = z.looseObject({
  /** The MCP servers whose tools the model is offered, by name. */
  servers: z.array(z.string()).optional(),
  web_search: z.boolean().optional(),
});

export const chatSettings = z.looseObject({
  model: modelChoice.optional(),
  system: z.string().optional(),
  temperature: z.number().optional(),
  effort: z.enum(['none', 'low', 'medium', 'high']).optional(),
  /** False when the chat neither loads nor writes memory. */
  memory: z.boolean().optional(),
  /** By `computerId`, so that a chat which arrives by import or sync switches nothing on. */
  tools: z.record(z.string(), chosenTools).optional(),
  /** Whether the model may ask to search other chats. */
  past_chats: z.boolean().optional(),
  files: z.array(keptFile).optional(),
});

/** What the user can set on a chat. Each carries the time when they last did, which settles merges. */
export const userFields = {
  title: z.string(),
  project: z.string(),
  tags: z.array(z.string()),
  pinned: z.boolean(),
  archived: z.boolean(),
  private: z.boolean(),
  settings: chatSettings,
  /** The level that an agent's work was cut down to. No merge brings back more. */
  keep: z.enum(KEEP_LEVELS),
  /** Naming the last message left out, not the first one sent, keeps the focus through edits of that prompt. */
  focus: z.looseObject({ after: z.string() }),
};

/** A chat's fields, in the order in which a chat file lists them. */
export const chatFields = {
  id: chatId,
  kind: z.enum(['chat', 'summary']),
  date: time,
  /** The last message's time. Renaming or focusing leaves it, so the list does not reorder. */
  updated: time,
  agent: z.string().min(1),
  source_id: z.string(),
  /** Which version of the readers gave its imported messages. An earlier one's mistakes are mended. */
  reader_version: z.number(),
  /** The chat that a summary record was made from. */
  summary_of: chatId,
  /** The first message of each exchange that it covers. */
  summary_covers: z.array(z.string()),
  /** The chats that it descends from, as a fork or a summary. It is private while one of them is. */
  origins: z.array(chatId),
  /** Those of them that were gone when the user made it public. */
  freed_from: z.array(chatId),
  /** The folder in which a coding agent worked. */
  cwd: z.string(),
  ...userFields,
  set_at: choiceTimes,
  /**
   * How many messages its source last gave, a hash of their ids, and one of each label, such as the title.
   * What differs from those was changed by hand.
   */
  last_read: z.object({
    count: z.int(),
    hash: z.string(),
    labels: z.record(z.string(), z.string()).optional(),
  }),
  /** The ids of messages that were taken out, which no merge brings back. */
  removed: z.array(z.string()),
  /** The oldest first. */
  summaries: z.array(summary),
};

type Optional<Shape extends z.ZodRawShape> = { [Key in keyof Shape]?: z.infer<Shape[Key]> };

export type Role = 'user' | 'assistant' | 'tool' | 'system';
export type Action = z.infer<typeof action>;
export type Attachment = z.infer<typeof attachment>;
export type LogEntry = z.infer<typeof logEntry>;
export type ModelChoice = z.infer<typeof modelChoice>;
export type ChatSettings = z.infer<typeof chatSettings>;
export type ChosenTools = z.infer<typeof chosenTools>;
export type KeptFile = z.infer<typeof keptFile>;
export type Summary = z.infer<typeof summary>;
export type UserFields = Optional<typeof userFields>;

/** Fields that we do not know, or could not read, kept so that a save erases nothing. */
export type Extra = Record<string, unknown>;

export interface Message extends Optional<typeof messageFields> {
  id: string;
  parent: string | null;
  role: Role;
  content: string;
  extra?: Extra;
}

export interface ChatHead extends Optional<typeof chatFields> {
  id: string;
  kind: 'chat' | 'summary';
  title: string;
  date: string;
  updated: string;
  agent: string;
}

export interface Chat extends ChatHead {
  /** Every branch, parents before their children. */
  messages: Message[];
  /** The end of the active branch. */
  leaf: string | null;
  /** Entries that are not messages, each with the message that it followed in the file. */
  damaged?: { after: string | null; entry: unknown }[];
  extra?: Extra;
}
