import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import type { Keep } from '#shared/chat/actions';
import { asKeyword, asTime } from '../reading/times';
import { type AgentFormat, addedBy, homeFolder } from './agent-format';
import { CodexWork } from './codex-work';
import { insideTag, joined, textsIn, withoutTags, written } from './message-text';
import { opensPrivately, type Session, type SessionLog, type Utterance } from './session';
import { Work } from './work';

const LINE_TYPES = ['session_meta', 'turn_context', 'response_item', 'event_msg', 'compacted'];
const ROLES = new Map<unknown, Utterance['role']>([
  ['user', 'user'],
  ['user_message', 'user'],
  ['usermessage', 'user'],
  ['assistant', 'assistant'],
  ['agent_message', 'assistant'],
  ['agentmessage', 'assistant'],
  ['plan', 'assistant'],
]);

/** Codex sends these to the model with the role `user`. */
const INJECTED_OPENING =
  /^\s*(?:# AGENTS\.md instructions|Another language model started to solve this problem|You were originally given instructions from a user|Warning: (?:apply_patch was requested|The maximum number of unified exec)|<\/?(?:environment_context|user_instructions|INSTRUCTIONS|recommended_plugins|turn_aborted|user_shell_command|user_action|subagent_notification|permissions instructions|hook_prompt|goal_context|(?:external_)?codex_\w+|previous_cards|heartbeat|skill|image)[\s>])/;
/** An editor or the desktop app puts these above the request, which may be empty. */
const CONTEXT_OPENING =
  /^\s*(?:# (?:Context from my IDE setup|(?:Files|Applications) mentioned by the user|Selected text|Response annotations|In app browser|Chrome tabs):|<in-app-browser-context[\s>])/;
const BROWSER_CONTEXT = /^\s*<in-app-browser-context[\s>].*?<\/in-app-browser-context>/s;
const IDE_REQUEST = /^## My request(?: for Codex)?:/m;
/** The model's own text has its plan inside, while the events give the two apart. */
const PLAN_TAG = /^[ \t]*<proposed_plan>|<\/proposed_plan>[ \t]*$/m;

/** Codex writes one message in up to three forms, depending on its version. */
type Form = 'model-input' | 'event' | 'item';

export const codex: AgentFormat = {
  agent: 'codex',
  isOwn: (record) =>
    (LINE_TYPES.includes(written(record.type)) && isRecord(record.payload)) ||
    record.record_type === 'state' ||
    isBareHeader(record),
  isOwnOpening: (head) => /"type": ?"(?:session_meta|response_item|event_msg)"/.test(head),
  kinFolders(path) {
    const root = /^(.*)[\\/](?:archived_)?sessions(?:[\\/]\d+){0,3}[\\/]rollout-[^\\/]+$/.exec(path)?.[1];
    return root ? [join(root, 'sessions'), join(root, 'archived_sessions')] : [];
  },
  titlesFile: 'session_index.jsonl',
  newLog: (path, keep) => new CodexLog(path, keep),

  defaultRoot: () => homeFolder('.codex', process.env.CODEX_HOME),
  folders: /^(archived_)?sessions(\/\d+){0,3}$/,
  transcripts: /^(archived_)?sessions\/.+\.jsonl(\.zst)?$/,
  pathHolds: (id) => `${id}.jsonl`,
  hooks: { file: 'hooks.json', afterReply: 'Stop' },
  resume: (id) => `codex resume ${id}`,
  connect: addedBy('codex mcp add'),
};

/** The earliest rollouts have no envelope around their records. */
const isBareHeader = (record: Loose): boolean =>
  'instructions' in record && 'id' in record && 'timestamp' in record && !('type' in record);

class CodexLog implements SessionLog {
  private readonly omitted: Utterance[] = [];
  private readonly found: Session = { said: [], omitted: this.omitted };
  private model?: string;
  private hasPromptEvents = false;
  /** How often each form has given each text since the speaker last changed. */
  private copies = new Map<string, Partial<Record<Form, number>>>();

  private readonly work?: CodexWork;

  constructor(
    private readonly path: string,
    keep?: Keep,
  ) {
    const work = new Work(keep, () => this.found.said.at(-1));
    if (work.isKept) this.work = new CodexWork(work);
  }

  add(record: Loose): boolean {
    const { found } = this;
    const payload = isRecord(record.payload) ? record.payload : record;
    if (record.type === 'session_meta' || isBareHeader(record)) {
      // A fork replays its parent, header included.
      if (found.id) return false;
      found.id = asText(payload.id);
      found.cwd = asText(payload.cwd);
      found.date = asTime(payload.timestamp);
      found.isSubagent = 'subagent' in asRecord(payload.source);
      found.commit = asText(asRecord(payload.git).commit_hash);
      const { thread_id, end_ordinal_exclusive } = asRecord(payload.history_base);
      const id = asText(thread_id);
      if (id) found.base = { id, end: Number(written(end_ordinal_exclusive)) };
      // After a rewind to the very start, only the file's name shows that there was an earlier one.
      found.lacksOpening = id !== undefined || this.path.includes(`-${found.id}_`);
      found.sources = { ids: [id, asText(payload.forked_from_id)].flatMap((each) => each ?? []) };
    } else if (record.type === 'turn_context') {
      if (found.cwd && this.model === payload.model) return false;
      found.cwd ??= asText(payload.cwd);
      this.model = asText(payload.model);
    } else if (payload.type === 'thread_name_updated') {
      found.title = asText(payload.thread_name);
    } else if (payload.type === 'thread_rolled_back') {
      this.rollBack(Number(written(payload.num_turns)));
    } else {
      return [this.addMessage(record, payload), this.work?.add(record, payload, this.model)].includes(true);
    }
    return true;
  }

  session(): Session {
    return this.found;
  }

  private addMessage(record: Loose, payload: Loose): boolean {
    const { form, speaker, content } = messageIn(record, payload);
    const role = ROLES.get(asKeyword(speaker));
    if (!role) return false;
    const texts = textsIn(content, ({ type }) => /^(?:input_|output_)?text$/i.test(written(type)));
    const { found } = this;

    if (role === 'user' && form === 'model-input') {
      // Events hold only what the person typed, so they are believed over any filter.
      if (this.hasPromptEvents) return false;
      found.cwd ??= insideTag(insideTag(texts.join(''), 'environment_context') ?? '', 'cwd');
    } else if (role === 'user' && !this.hasPromptEvents) {
      this.hasPromptEvents = true;
      while (found.said.at(-1)?.role === 'user') found.said.pop();
    }
    const text = joined(
      texts.map(role === 'user' ? asTyped : (each) => withoutTags(each, ['oai-mem-citation'])),
    );
    const isSummary = asRecord(record.metadata).compaction_output === true;
    const pieces = isSummary ? [] : role === 'user' ? [text] : piecesOf(text);
    if (pieces[0] !== text) this.omitted.push({ role, text });
    for (const piece of pieces) {
      if (!piece || this.isCopy(role, piece, form)) continue;
      const model = role === 'assistant' ? this.model : undefined;
      const time = asTime(record.timestamp ?? payload.timestamp);
      found.said.push({ role, text: piece, model, time, ordinal: Number(written(record.ordinal)) });
    }
    if (role === 'user') found.isPrivate ||= opensPrivately(found.said);
    return true;
  }

  /** A text that one form gives twice was really said twice. */
  private isCopy(role: Utterance['role'], text: string, form: Form): boolean {
    if (this.found.said.at(-1)?.role !== role) this.copies = new Map();
    // One form joins a message's parts itself, and another lists them.
    const key = text.replace(/\s+/g, '');
    const counts = this.copies.get(key) ?? {};
    const count = (counts[form] ?? 0) + 1;
    this.copies.set(key, { ...counts, [form]: count });
    return count <= Math.max(0, ...Object.values(counts));
  }

  private rollBack(turns: number): void {
    const { said } = this.found;
    for (let left = turns; left > 0 && said.length > 0; ) if (said.pop()?.role === 'user') left--;
    this.copies = new Map();
  }
}

function messageIn(record: Loose, payload: Loose): { form: Form; speaker: unknown; content: unknown } {
  if (record.type !== 'event_msg') {
    const isMessage = (payload.type ?? 'message') === 'message';
    return { form: 'model-input', speaker: isMessage && payload.role, content: payload.content };
  }
  if (payload.type !== 'item_completed')
    return { form: 'event', speaker: payload.type, content: payload.message };
  const item = asRecord(payload.item);
  return { form: 'item', speaker: item.type, content: item.content ?? item.text };
}

/** A reply's own words, and then each plan in it. */
function piecesOf(reply: string): string[] {
  const parts = reply.split(PLAN_TAG);
  const every = (first: number): string[] => parts.filter((_part, at) => at % 2 === first);
  return [joined(every(0)), ...every(1).map((plan) => plan.trim())];
}

function asTyped(text: string): string {
  if (INJECTED_OPENING.test(text)) return '';
  const request = /^\s*[#<]/.test(text) && IDE_REQUEST.exec(text);
  if (request) return text.slice(request.index + request[0].length);
  const rest = text.replace(BROWSER_CONTEXT, '');
  return CONTEXT_OPENING.test(rest) ? '' : (answersIn(rest) ?? rest);
}

/** Answers to Codex's questions come as JSON, with the questions. */
function answersIn(text: string): string | undefined {
  const tag = 'send_user_message_question_reply';
  if (!text.trimStart().startsWith(`<${tag}>`)) return undefined;
  const [, replies] = attempt(() => JSON.parse(insideTag(text, tag) ?? ''));
  return joined(asRecords(replies).map(({ answer }) => asText(answer) ?? '')) || undefined;
}
