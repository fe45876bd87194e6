import { redact } from '../../redaction/redact';
import { hashOf } from '../../system/hash';
import type { Loose } from '../loose';
import type { Reading, SourceFile, SourceMessage, SourceTime } from '../reader';
import { toChat } from '../to-chat';

/** Something that the person typed, or a stretch of a reply between two tool calls. */
export interface Utterance {
  role: 'user' | 'assistant';
  text: string;
  id?: string;
  time?: SourceTime;
  model?: string;
  /** The earlier prompt that this one took the place of, after a rewind. */
  replaces?: Utterance;
}

/** What is worth keeping of a coding agent's transcript. Not yet redacted. */
export interface Session {
  id?: string;
  cwd?: string;
  title?: string;
  date?: SourceTime;
  /** One agent talking to another: its prompts are not the person's. */
  isSubagent?: boolean;
  said: Utterance[];
}

/** Reads a transcript a record at a time. */
export interface SessionLog {
  /**
   * Returns whether the record mattered. Reading only those that did gives the same session, which is
   * how capture follows a transcript without going through its tool output again.
   */
  add(record: Loose): boolean;
  session(): Session;
}

/** The chat that a session is stored as, with its secrets redacted. Until it has a reply, it is empty. */
export async function sessionChat(
  agent: string,
  { id, cwd, title, date, said }: Session,
  file: Pick<SourceFile, 'modified'>,
): Promise<Reading> {
  const messages = said.some(({ role }) => role === 'assistant') ? await messagesOf(said) : [];
  const leaf = messages.at(-1)?.id;
  return toChat(
    { agent, sourceId: id, cwd, title: title && (await redact(title)), date, messages, leaf },
    file,
  );
}

/** All that an agent says between two prompts is one reply, which keeps its id as it grows. */
async function messagesOf(said: Utterance[]): Promise<SourceMessage[]> {
  const messages: SourceMessage[] = [];
  const parents = new Map<Utterance, string | null>();
  const ids = new Set<string>();
  for (const utterance of said) {
    const { role, text, time, model, replaces } = utterance;
    const content = await redact(text);
    const last = messages.at(-1);
    if (role === 'assistant' && last?.role === role) {
      last.content += `\n\n${content}`;
      last.time = time ?? last.time;
      continue;
    }
    const parent = (replaces ? parents.get(replaces) : last?.id) ?? null;
    const id = utterance.id && !ids.has(utterance.id) ? utterance.id : hashOf(last?.id ?? '', role, text);
    ids.add(id);
    parents.set(utterance, parent);
    messages.push({ id, parent, role, content, time, model });
  }
  return messages;
}
