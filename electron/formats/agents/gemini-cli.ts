import { asKeyword, asRecord, asRecords, asText, asTime, type Loose } from '../loose';
import { joined, textsIn, withoutTags } from './message-text';
import type { Session, SessionLog, Utterance } from './session';
import type { AgentFormat } from './session-reader';

const INJECTED_TAGS = ['session_context', 'hook_context', 'state_snapshot'];
const INJECTED_OPENING =
  /^\s*(?:<(?:session_context|hook_context)>|This is the Gemini CLI\. We are setting up|Here is (?:the user's editor context|a summary of changes in the user's editor context)|System: Please continue\.$)/;
/** The CLI answers its own set-up in the model's name. */
const STAND_IN = /^Got it\. Thanks for the (?:additional )?context!$/;
/** What follows is the content of the files that the prompt named with `@`. */
const REFERENCED_FILES = '--- Content from referenced files ---';

export const geminiCli: AgentFormat = {
  agent: 'gemini-cli',
  isOwn: ({ sessionId, projectHash, startTime, type, content }) =>
    (sessionId !== undefined && (projectHash !== undefined || (startTime !== undefined && !type))) ||
    (type === 'gemini' && content !== undefined),
  isOwnOpening: (head) =>
    /"projectHash":/.test(head) ||
    (/"type": ?"gemini"/.test(head) && /"(?:lastUpdated|startTime)":/.test(head)),
  newLog: () => new GeminiLog(),
};

/** The older form, one document, reads as a first line that sets everything. */
class GeminiLog implements SessionLog {
  private readonly header: Omit<Session, 'said'> = {};
  /** Hidden messages keep their place, since a rewind or a later version may name them. */
  private messages: { id?: string; utterance?: Utterance }[] = [];
  private readonly positions = new Map<string | undefined, number>();

  add(record: Loose): boolean {
    if ('$rewindTo' in record) {
      this.messages.length = this.positionOf(asText(record.$rewindTo));
      return true;
    }
    if (!('type' in record)) return this.set('$set' in record ? asRecord(record.$set) : record);
    return this.put(record);
  }

  session(): Session {
    return { ...this.header, said: this.messages.flatMap(({ utterance }) => utterance ?? []) };
  }

  private set({ sessionId, startTime, summary, kind, messages }: Loose): boolean {
    const { header } = this;
    header.id ??= asText(sessionId);
    header.date ??= asTime(startTime);
    header.title = asText(summary) ?? header.title;
    if (kind === 'subagent') header.isSubagent = true;
    if (Array.isArray(messages)) this.messages = [];
    for (const message of asRecords(messages)) this.put(message);
    return [sessionId, startTime, summary, kind, messages].some(Boolean);
  }

  /** A message is written again, whole, each time that one of its tool calls finishes. */
  private put(record: Loose): boolean {
    const id = asText(record.id);
    const position = this.positionOf(id);
    const known = this.messages[position];
    const utterance = utteranceIn(record);
    if (known && known.utterance?.text === utterance?.text) return false;
    this.messages[position] = { id, utterance };
    this.positions.set(id, position);
    return true;
  }

  /** The end of the list, for a message that is not in it. */
  private positionOf(id: string | undefined): number {
    const position = this.positions.get(id) ?? -1;
    return id && this.messages[position]?.id === id ? position : this.messages.length;
  }
}

function utteranceIn(record: Loose): Utterance | undefined {
  const { id, timestamp, model, content, displayContent } = record;
  const type = asKeyword(record.type);
  if (type !== 'user' && type !== 'gemini') return undefined;
  const textsOf = (parts: unknown): string[] =>
    textsIn(typeof parts === 'string' ? parts : [parts].flat(), ({ thought }) => !thought);
  const shown = joined(textsOf(displayContent));
  const text =
    type === 'user' ? asTyped(shown || joined(textsOf(content))) : shown || textsOf(content).join('').trim();
  const role = type === 'user' ? 'user' : 'assistant';
  if (role === 'assistant' && STAND_IN.test(text)) return undefined;
  return text ? { id: asText(id), role, text, time: asTime(timestamp), model: asText(model) } : undefined;
}

function asTyped(stored: string): string {
  const text = withoutTags(stored.split(REFERENCED_FILES, 1)[0] ?? '', INJECTED_TAGS);
  return INJECTED_OPENING.test(text) ? '' : text.trim();
}
