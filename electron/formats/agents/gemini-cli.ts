import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from 'es-toolkit';
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import type { Keep } from '#shared/chat/actions';
import { readJson } from '../../system/files';
import { asKeyword, asTime } from '../reading/times';
import { type AgentFormat, homeFolder, type Place } from './agent-format';
import { joined, textsIn, withoutTags, written } from './message-text';
import { opensPrivately, type Session, type SessionLog, saysPrivate, type Utterance } from './session';
import { sumOf, type ToolResult, Work } from './work';

const INJECTED_TAGS = ['session_context', 'hook_context', 'state_snapshot'];
const INJECTED_OPENING =
  /^\s*(?:<(?:session_context|hook_context)>|This is the Gemini CLI\. We are setting up|Here is (?:the user's editor context|a summary of changes in the user's editor context)|System: Please continue\.$)/;
/** The CLI answers its own set-up in the model's name. */
const STAND_IN = /^Got it\. Thanks for the (?:additional )?context!$/;
/** What follows is the content of the files that the prompt named with `@`. */
const REFERENCED_FILES = '--- Content from referenced files ---';
/** What `!command` leaves. Its output follows the command. */
const SHELL = /^\s*I ran the following shell command:\n```sh\n(.*?)(?:\n```|$)/s;
const AROUND_OUTPUT = /^Output: |\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*/g;
const SNAPSHOT = '<state_snapshot>';
/** Copies are written in one go, far quicker than anyone types the next prompt. */
const COPYING_MS = 250;

/** Its command takes the server's before the two dashes, and only the arguments after them. */
export const connectsAs =
  (program: string): AgentFormat['connect'] =>
  ({ command, args, quoted }) => ({
    line: `${program} mcp add --scope user backscroll ${quoted(command)} -- ${quoted(...args)}`,
  });

export const geminiCli: AgentFormat = {
  agent: 'gemini-cli',
  isOwn: ({ sessionId, projectHash, startTime, type, content }) =>
    (sessionId !== undefined && (projectHash !== undefined || (startTime !== undefined && !type))) ||
    (type === 'gemini' && content !== undefined),
  isOwnOpening: (head) =>
    /"projectHash":/.test(head) ||
    (/"type": ?"gemini"/.test(head) && /"(?:lastUpdated|startTime)":/.test(head)),
  kinFolders: (path) => [dirname(path)],
  subagentFolder: (session) => session,
  newLog: (_path, keep) => new GeminiLog(keep),

  defaultRoot: () => join(homeFolder('', process.env.GEMINI_CLI_HOME), '.gemini'),
  folders: /^tmp(\/[^/]+(\/chats)?)?$/,
  transcripts: /^tmp\/[^/]+\/chats\/session-[^/]+\.jsonl?$/,
  folderOf,
  pathHolds: (id) => `-${id.slice(0, 8)}.json`,
  hooks: { file: 'settings.json', afterReply: 'AfterAgent', atEnd: 'SessionEnd' },
  resume: (id) => `gemini --resume ${id}`,
  connect: connectsAs('gemini'),
};

function folderOf(transcript: string): Place {
  const own = dirname(dirname(transcript));
  const [, marked] = attempt(() => readFileSync(join(own, '.project_root'), 'utf8').trim());
  const project = marked || registeredProject(own);
  return { folder: project ?? own, isProject: project !== undefined };
}

function registeredProject(own: string): string | undefined {
  const [, registry] = attempt(() => readJson(join(own, '../../projects.json')));
  const projects = Object.entries(asRecord(asRecord(registry).projects));
  return projects.find(([path, name]) => [name, hash('sha256', path)].includes(basename(own)))?.[0];
}

interface Entry {
  id?: string;
  type?: string;
  time: number;
  utterance?: Utterance;
}

/** What compression and `/chat resume` append: earlier turns under new ids, with commands and files expanded. */
interface Copies {
  entries: Set<Entry>;
  /** They begin with a summary, in the place of their conversation's first turns. */
  isSummarised: boolean;
  /** How many different replies this session had given before them. */
  repliesBefore: number;
}

/** The older form, one document, reads as a first line that sets everything. */
class GeminiLog implements SessionLog {
  private readonly header: Omit<Session, 'said'> = {};
  /** Hidden messages keep their place, since a rewind or a later version may name them. */
  private readonly entries: Entry[] = [];
  private readonly positions = new Map<string | undefined, number>();
  private readonly copies: Copies[] = [];
  private readonly copied = new Set<Entry>();
  /** The last of `copies`, while more may follow. */
  private copying?: Copies;
  /** The replies that were given here, rewound ones included, each with its place among them. */
  private readonly replies = new Map<string, number>();
  private readonly work: Work;

  constructor(keep?: Keep) {
    const isSaid = (entry: Entry): unknown => entry.utterance && !this.copied.has(entry);
    this.work = new Work(keep, () => this.entries.findLast(isSaid)?.utterance);
  }

  add(record: Loose): boolean {
    if ('$rewindTo' in record) {
      this.entries.length = this.positionOf(asText(record.$rewindTo));
      this.copying = undefined;
      return true;
    }
    // A patch changes only what the model is sent next, so an archive keeps what it removes.
    if ('$patch' in record) return this.endCopying();
    if (!('type' in record)) return this.set('$set' in record ? asRecord(record.$set) : record);
    return [this.put(record), this.addWork(record)].includes(true);
  }

  private addWork({ id, model, tokens, toolCalls }: Loose): boolean {
    const { work } = this;
    const entry = this.entries[this.positionOf(asText(id))];
    if (!work.isKept || (entry && this.copied.has(entry))) return false;
    for (const [place, call] of asRecords(toolCalls).entries()) {
      const callId = asText(call.id) ?? (id ? `${id} ${place}` : undefined);
      work.call({ id: callId, name: written(call.name), input: call.args, result: resultOf(call) });
      if (call.agentId) work.delegated(callId, written(call.agentId));
    }
    const { input, tool, output, thoughts, cached } = asRecord(tokens);
    const used = { input: sumOf(input, tool), output: sumOf(output, thoughts), cached, model };
    return work.used(used, asText(id)) || toolCalls !== undefined;
  }

  session(): Session {
    const borrowed = this.copies.filter((copies) => !this.areOwn(copies));
    // A real reply may yet follow it.
    const inDoubt = this.copying && this.entries.at(-1)?.type === 'user' ? this.entries.at(-1) : undefined;
    return {
      ...this.header,
      said: [...this.said()],
      omitted: [...this.copied].flatMap((entry) => (entry !== inDoubt && entry.utterance) || []),
      isPrivate: this.header.isPrivate || borrowed.some((each) => textsOf(each, 'user').some(saysPrivate)),
      sources: { replies: borrowed.flatMap((each) => textsOf(each, 'assistant')) },
      lacksOpening: borrowed.some(({ isSummarised }) => isSummarised),
    };
  }

  private *said(): Generator<Utterance> {
    for (const entry of this.entries) if (entry.utterance && !this.copied.has(entry)) yield entry.utterance;
  }

  /** Whether they repeat this session, as against one that was saved with `/chat save`. */
  private areOwn(copies: Copies): boolean {
    const replies = textsOf(copies, 'assistant');
    const known = replies.filter((text) => this.isAmongFirst(copies.repliesBefore, text));
    return copies.repliesBefore > 0 && known.length * 2 >= replies.length;
  }

  private isAmongFirst(count: number, reply = ''): boolean {
    return (this.replies.get(reply) ?? count) < count;
  }

  /** A list of messages is what the model is sent next. Only those that are new add anything. */
  private set({ sessionId, startTime, summary, kind, messages }: Loose): boolean {
    const { header } = this;
    header.id ??= asText(sessionId);
    header.date ??= asTime(startTime);
    header.title = asText(summary) ?? header.title;
    if (kind === 'subagent') header.isSubagent = true;
    if (Array.isArray(messages)) {
      const given = this.replies.size;
      for (const message of asRecords(messages)) {
        const known = this.entries[this.positionOf(asText(message.id))];
        if (!known || (known.type === 'gemini' && !known.utterance)) this.put(message, given);
        this.addWork(message);
      }
      this.endCopying();
    }
    return [sessionId, startTime, summary, kind, messages].some(Boolean);
  }

  /**
   * A message is written again, whole, each time that one of its tool calls finishes. In a list, one that
   * repeats any of the first `given` replies is a copy.
   */
  private put(record: Loose, given = 0): boolean {
    const id = asText(record.id);
    const position = this.positionOf(id);
    const known = this.entries[position];
    const utterance = utteranceIn(record);
    if (known && known.utterance?.text === utterance?.text) return false;
    const entry = known ?? { id, type: asKeyword(record.type), time: Date.parse(written(record.timestamp)) };
    entry.utterance = utterance && { ...entry.utterance, ...utterance };
    if (!known) this.sort(entry, record, this.isAmongFirst(given, utterance?.text));
    this.entries[position] = entry;
    this.positions.set(id, position);
    if (utterance?.role === 'assistant' && !this.copied.has(entry) && !this.replies.has(utterance.text))
      this.replies.set(utterance.text, this.replies.size);
    this.header.isPrivate ||= opensPrivately(this.said());
    return true;
  }

  /** Tells whether a new message is a copy. A copied prompt looks like any other, but its reply does not. */
  private sort(entry: Entry, record: Loose, isRepeat: boolean): void {
    const last = this.entries.at(-1);
    const pause = Math.abs(entry.time - (last?.time ?? 0));
    if (pause > COPYING_MS) this.endCopying();
    if (entry.type === 'user') {
      if (partTexts(record.content)[0]?.includes(SNAPSHOT) && !entry.utterance) this.startCopying(true);
    } else if (entry.type === 'gemini') {
      // A model's own reply is one string, and names the model.
      const isRebuilt = Array.isArray(record.content) && !record.model && !record.tokens;
      if (
        !this.copying &&
        last?.type === 'user' &&
        (isRepeat || (isRebuilt && last.utterance && pause <= COPYING_MS))
      ) {
        this.startCopying(false);
        this.copy(last);
      } else if (!isRebuilt && !isRepeat && (entry.utterance || record.model)) {
        if (last?.type === 'user' && this.copying?.entries.delete(last)) this.copied.delete(last);
        this.endCopying();
      }
    }
    this.copy(entry);
  }

  private startCopying(isSummarised: boolean): void {
    this.copying = { entries: new Set(), isSummarised, repliesBefore: this.replies.size };
    this.copies.push(this.copying);
  }

  private copy(entry: Entry): void {
    if (this.copying?.entries.add(entry)) this.copied.add(entry);
  }

  private endCopying(): boolean {
    const wasCopying = this.copying !== undefined;
    this.copying = undefined;
    return wasCopying;
  }

  /** The end of the list, for a message that is not in it. */
  private positionOf(id: string | undefined): number {
    const position = this.positions.get(id) ?? -1;
    return id && this.entries[position]?.id === id ? position : this.entries.length;
  }
}

function resultOf({ name, status, result, resultDisplay }: Loose): ToolResult | undefined {
  const failed = status === 'error' || status === 'cancelled';
  if (!failed && status !== 'success' && !result) return undefined;
  const { output, error } = asRecord(asRecord(asRecords([result].flat())[0]?.functionResponse).response);
  const text = (asText(error) ?? asText(output) ?? '').replace(/\n?<\/?untrusted_context>\n?/g, '');
  const diff = asText(asRecord(resultDisplay).fileDiff);
  if (name !== 'run_shell_command') return { failed, output: text, diff };
  // A command that fails is still a call that went well.
  const exit = Number([...text.matchAll(/^Exit Code: (\d+)$/gm)].at(-1)?.[1] ?? 0);
  return { failed, exit, output: text.replace(AROUND_OUTPUT, '') };
}

const textsOf = ({ entries }: Copies, role: Utterance['role']): string[] =>
  [...entries].flatMap(({ utterance }) => (utterance?.role === role ? utterance.text : []));

const partTexts = (parts: unknown): string[] =>
  textsIn(typeof parts === 'string' ? parts : [parts].flat(), ({ thought }) => !thought);

export function utteranceIn(record: Loose): Utterance | undefined {
  const { id, timestamp, model, content, displayContent } = record;
  const type = asKeyword(record.type);
  if (type !== 'user' && type !== 'gemini') return undefined;
  const shown = joined(partTexts(displayContent));
  const text =
    type === 'user'
      ? asTyped(shown ? [shown] : partTexts(content))
      : shown || partTexts(content).join('').trim();
  const role = type === 'user' ? 'user' : 'assistant';
  if (role === 'assistant' && STAND_IN.test(text)) return undefined;
  return text ? { id: asText(id), role, text, time: asTime(timestamp), model: asText(model) } : undefined;
}

function asTyped(parts: string[]): string {
  const stored = joined(
    parts.map((part) => {
      const command = SHELL.exec(part)?.[1];
      return command === undefined ? part : `!${command.replace(/\\([\\`])/g, '$1')}`;
    }),
  );
  const text = withoutTags(stored.split(REFERENCED_FILES, 1)[0] ?? '', INJECTED_TAGS);
  return INJECTED_OPENING.test(text) ? '' : text.trim();
}
