import type { Loose } from '#shared/base/json';
import { titleFrom } from '#shared/chat/title';
import { hashOf } from '../../system/hash';
import { redact } from '../../system/redaction/redact';
import type { Reading, SourceFile, SourceMessage, SourceTime } from '../reading/reader';
import { projectAt, toChat } from '../reading/to-chat';
import type { Keeping } from './stored-work';
import type { Deeds, Tokens } from './work';
import { repositoryFolder } from './worktrees';

/** A slash command or a shell command, as against a path. */
const COMMAND = /^(?:\/[\p{L}\d_:.-]+(?:\s|$)|!)/u;
const PRIVATE = /^(?:\/\S+\s+)?private\s+chat\b/i;
const EARLIER_TURNS_MISSING =
  'Its earlier turns are in another file, which was not found. The rest was read.';

/** Something that the person typed, or a stretch of a reply between two tool calls. */
export interface Utterance extends Deeds {
  role: 'user' | 'assistant';
  text: string;
  id?: string;
  time?: SourceTime;
  model?: string;
  /** The earlier prompt that this one took the place of, after a rewind. */
  replaces?: Utterance;
  /** What it was said after, where that is not the one before it. Null for a new beginning. */
  follows?: Utterance | null;
  /** The number of its line, where another transcript may take up from one. */
  ordinal?: number;
}

/** What is worth keeping of a coding agent's transcript. Not yet redacted. */
export interface Session {
  /** Where another agent wrote it than the one whose format it has. */
  agent?: string;
  id?: string;
  cwd?: string;
  title?: string;
  date?: SourceTime;
  /** One agent talking to another: its prompts are not the person's. */
  isSubagent?: boolean;
  said: Utterance[];
  /** What the transcript holds in the form of a prompt or a reply, though nobody said it there. */
  omitted?: Utterance[];
  /** It opened with "private chat", even if that prompt was rewound since. */
  isPrivate?: boolean;
  /** The sessions that it takes up from: by their ids, or by replies of theirs that it has copies of. */
  sources?: { ids?: string[]; replies?: string[] };
  /** It goes on from a conversation whose first prompt is not in this transcript. */
  lacksOpening?: boolean;
  /** The tool has erased its earlier turns, so it goes on from whatever was saved of them. */
  isTail?: boolean;
  /** Its earlier turns are those before this line of another transcript. */
  base?: { id: string; end: number };
  /** It may be another session, copied to a new transcript in order to go on in the background. */
  isBackground?: boolean;
  /** The id of its own transcript, when `id` is that of the session that it was copied from. */
  copyId?: string;
  /** The git commit that it started from. */
  commit?: string;
  /** What some tokens cost, where the agent's own accounts tell. */
  price?: (tokens: Tokens) => number | undefined;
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

export const isCommand = (prompt: string): boolean => COMMAND.test(prompt);
export const saysPrivate = (prompt: string): boolean => PRIVATE.test(prompt);

/** Whether the first prompt begins "private chat". Commands before it do not count as that prompt. */
export function opensPrivately(said: Iterable<Pick<Utterance, 'text'> & { role: string }>): boolean {
  for (const { role, text } of said) {
    if (role !== 'user') continue;
    if (saysPrivate(text)) return true;
    if (!COMMAND.test(text)) break;
  }
  return false;
}

export const chatIdOf = (agent: string, session: string): string => hashOf(agent, session);

/** The chat that a session is stored as, with its secrets redacted. Until the agent has said or done something, it is empty. */
export async function sessionChat(
  agent: string,
  session: Session,
  file: Pick<SourceFile, 'modified'> & Keeping,
  folder = session.cwd && repositoryFolder(session.cwd),
): Promise<Reading> {
  const { id, cwd, date, said, omitted = [], sources, base, copyId } = session;
  const { messages: all, partsOf } = await messagesOf(said);
  if (said.some(({ calls, tokens }) => calls ?? tokens))
    await (await import('./stored-work')).addWork(partsOf, session, file);
  const messages = all.some(({ role, actions }) => role === 'assistant' || actions?.length) ? all : [];
  const title = (await ownTitle(session)) ?? titleIn(messages);
  const leaf = messages.at(-1)?.id;
  const project = projectAt(folder);
  // Where messages have no times, the file's own is all that tells when the session last went on.
  const updated = messages.some(({ time }) => time) || (date && !id) ? undefined : file.modified.getTime();
  const fields = {
    sourceId: id,
    cwd,
    project,
    title,
    date,
    updated,
    messages,
    leaf,
    private: session.isPrivate,
  };
  return {
    ...toChat({ agent: session.agent ?? agent, ...fields }, file),
    ...(updated !== undefined && { isDated: false }),
    isTail: session.isTail,
    omitted: omitted.map((each) => ({ id: each.id && hashOf(each.id), content: each.text })),
    forkOf: sources?.ids?.filter((each) => each !== id).map((each) => chatIdOf(agent, each)),
    copyId: copyId && chatIdOf(agent, copyId),
    ...(base && { isPartial: true, loss: EARLIER_TURNS_MISSING }),
  };
}

/** A tool may make its title by cutting the first prompt short, and half of a secret gets past redaction. */
async function ownTitle({ title, said }: Session): Promise<string | undefined> {
  if (!title) return undefined;
  const cut = title.replace(/(?:…|\.{3})$/, '');
  const prompt = said[0]?.text ?? '';
  if (prompt.startsWith(cut) && !(await redact(prompt)).startsWith(cut)) return undefined;
  return redact(title);
}

/** A command that the tool answered itself, such as /clear, says nothing about the session. */
function titleIn(messages: SourceMessage[]): string | undefined {
  const first = messages.find(
    ({ role, content }, at) =>
      role === 'user' && (!COMMAND.test(content) || messages[at + 1]?.role === 'assistant'),
  );
  return first && titleFrom(first.content);
}

/** What each message was made of, with the length of its text up to the end of each part. */
export type Parts = Map<SourceMessage, { deeds: Deeds; at: number }[]>;

/** All that an agent says between two prompts is one reply, which keeps its id as it grows. */
async function messagesOf(said: Utterance[]): Promise<{ messages: SourceMessage[]; partsOf: Parts }> {
  const messages: SourceMessage[] = [];
  const partsOf: Parts = new Map();
  const parents = new Map<Utterance, string | null>();
  const holders = new Map<Utterance | null, SourceMessage>();
  const ids = new Set<string>();
  for (const utterance of said) {
    const { role, text, time, model, replaces, follows } = utterance;
    const content = await redact(text);
    const last = follows === undefined ? messages.at(-1) : holders.get(follows);
    if (role === 'assistant' && last?.role === role && !follows) {
      holders.set(utterance, last);
      last.content += `\n\n${content}`;
      last.time = time ?? last.time;
      partsOf.get(last)?.push({ deeds: utterance, at: last.content.length });
      continue;
    }
    const parent = (replaces ? parents.get(replaces) : last?.id) ?? null;
    const id = utterance.id && !ids.has(utterance.id) ? utterance.id : hashOf(last?.id ?? '', role, text);
    ids.add(id);
    parents.set(utterance, parent);
    const message = { id, parent, role, content, time, model };
    messages.push(message);
    holders.set(utterance, message);
    // What was done before the reply's first word is the reply's. No message is added for it, which would move ids.
    const opening = role === 'assistant' && last ? (partsOf.get(last)?.splice(0) ?? []) : [];
    partsOf.set(message, [
      ...opening.map(({ deeds }) => ({ deeds, at: 0 })),
      { deeds: utterance, at: content.length },
    ]);
  }
  return { messages, partsOf };
}
