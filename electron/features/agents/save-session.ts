import { z } from 'zod';
import { coded } from '#shared/base/errors';
import { newChat } from '../../store/chats/new-chat';
import { readDeletedRecord } from '../../store/library/deleted';
import type { Library } from '../../store/library/library';
import { createChat } from '../../store/library/save';
import { hashOf, randomId } from '../../system/hash';
import { redact } from '../../system/redaction/redact';
import { label } from '../past-chats/bounded';
import { placeByName } from '../projects/folders';

export const LARGEST_SUMMARY = 64 * 1024;

const items = z.array(z.string()).optional();

export const sessionInput = z.strictObject({
  title: z.string().trim().min(1).describe('A few words that name the work.'),
  summary: z
    .string()
    .trim()
    .min(1)
    .describe('What was done and where it stands, in Markdown. No transcript.'),
  decisions: items.describe('What was decided, and why.'),
  open_threads: items.describe('What is unresolved.'),
  action_items: items.describe('What should be done next.'),
  project: z.string().trim().optional().describe("For work in a folder, that folder's name."),
  agent: z.string().trim().optional().describe('Who is saving, such as claude-code or codex.'),
});
export type Session = z.infer<typeof sessionInput>;

/** Adds a summary record, and changes no other. The same one sent twice in a day, as by a retry, is saved once. */
export async function saveSession(
  library: Library,
  session: Session,
): Promise<{ id: string; title: string }> {
  const text = [
    session.summary,
    ...section('Decisions', session.decisions),
    ...section('Open threads', session.open_threads),
    ...section('Action items', session.action_items),
  ].join('\n\n');
  if (Buffer.byteLength(session.title + text) > LARGEST_SUMMARY) throw coded('sessionTooLarge');

  const content = await redact(text.replaceAll('\r\n', '\n').toWellFormed());
  const title = await label(session.title);
  const agent = await label(session.agent || 'agent');
  const project = await label(session.project ?? '');
  const chat = newChat(title);
  const usual = hashOf('summary', chat.date.slice(0, 10), agent, project, title, content);
  const id = readDeletedRecord(library, usual) ? chat.id : usual;
  const message = { id: randomId(), parent: null, role: 'assistant', content, time: chat.date } as const;
  await createChat(library, {
    ...chat,
    id,
    kind: 'summary',
    agent,
    ...(project && placeByName(library, project)),
    messages: [message],
    leaf: message.id,
  });
  return { id, title };
}

function section(heading: string, texts: string[] = []): string[] {
  const lines = texts.flatMap((text) => (text.trim() ? `- ${text.replace(/\s+/g, ' ').trim()}` : []));
  return lines.length > 0 ? [`## ${heading}`, lines.join('\n')] : [];
}
