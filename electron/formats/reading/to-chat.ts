import { pickBy } from 'es-toolkit';
import type { Loose } from '#shared/base/json';
import { plural } from '#shared/base/text';
import type { Message } from '#shared/chat/schema';
import { titleFrom } from '#shared/chat/title';
import { parentsFirst } from '#shared/chat/tree';
import { derivedMessageId } from '../../store/chats/codec';
import { hashOf } from '../../system/hash';
import type { Reading, RecordReader, Source, SourceChat, SourceFile, SourceMessage } from './reader';
import { isoTime } from './times';

const MOST_ROLES_NAMED = 5;

export function toChat(source: SourceChat, file: Pick<SourceFile, 'modified'>): Reading {
  const { sourceId, title, date, updated, messages: sourceMessages, leaf: sourceLeaf, ...fields } = source;
  const { messages, placeOf, files } = buildTree(sourceMessages);
  const times = messages.flatMap(({ time }) => time ?? []).sort();
  const began = isoTime(date) ?? times[0] ?? isoTime(updated);
  const ended = [isoTime(updated), times.at(-1), began].filter(Boolean).sort().at(-1);
  const fileTime = file.modified.toISOString();
  return {
    isIdentified: Boolean(sourceId),
    isDated: began !== undefined,
    ...(files.length > 0 && { files }),
    omitted: [],
    loss: lossIn(sourceMessages),
    chat: {
      ...withoutUnset({ project: projectAt(source.cwd), ...fields, source_id: sourceId }),
      id: hashOf(source.agent, sourceId ?? ''),
      kind: source.kind ?? 'chat',
      title:
        title?.trim() ||
        titleFrom((messages.find(({ role }) => role === 'user') ?? messages[0])?.content ?? ''),
      date: began ?? fileTime,
      updated: ended ?? fileTime,
      messages,
      leaf: placeOf.get(sourceLeaf ?? '') ?? newestLeaf(messages),
    },
  };
}

/** A format in which each JSON value is one chat. */
export function chatReader(
  recognises: RecordReader['recognises'],
  chatOf: (record: Loose, source: Source) => SourceChat | Promise<SourceChat>,
): RecordReader {
  return { recognises, read: async (record, source) => toChat(await chatOf(record, source), source) };
}

function lossIn(messages: SourceMessage[]): string | undefined {
  const roles = messages.flatMap(({ unknownRole }) => unknownRole ?? []);
  if (roles.length === 0) return undefined;
  const names = [...new Set(roles)].slice(0, MOST_ROLES_NAMED).map((role) => `"${role.slice(0, 40)}"`);
  return `Left out ${plural(roles.length, 'message')} with an unknown role: ${names.join(', ')}.`;
}

/** A working folder's name, on whichever system the source was written. */
export const projectAt = (cwd: string | undefined): string | undefined =>
  cwd?.split(/[\\/]/).findLast(Boolean);

/** How `parent` and `leaf` name a message that has no id. */
export const idAtPosition = (position: number): string => `#${position}`;

function buildTree(sourceMessages: SourceMessage[]): {
  messages: Message[];
  placeOf: Map<string, string | null>;
  files: NonNullable<Reading['files']>;
} {
  let previous: string | null = null;
  const nodes = sourceMessages.map((message, position) => {
    const node = {
      id: message.id ?? idAtPosition(position),
      parent: message.parent === undefined ? previous : message.parent,
      message,
    };
    previous = node.id;
    return node;
  });

  const messages = new Map<string, Message>();
  // A hidden message's place is its nearest shown ancestor.
  const placeOf = new Map<string, string | null>();
  const files: Reading['files'] = [];
  for (const node of parentsFirst(nodes)) {
    const { id: ownId, parent: _, hidden, time, ...fields } = node.message;
    const parent = placeOf.get(node.parent ?? '') ?? null;
    if (hidden || isBlank(node.message)) {
      placeOf.set(node.id, parent);
      continue;
    }
    const id = ownId ? hashOf(ownId) : derivedMessageId(parent, fields.role, fields.content);
    placeOf.set(node.id, id);
    fields.attachments &&= fields.attachments.map(({ load, ...rest }) => {
      const attachment = withoutUnset(rest);
      if (load) files.push({ attachment, load });
      return attachment;
    });
    messages.set(
      id,
      withoutUnset({ ...fields, id, parent, time: isoTime(time), source_hash: hashOf(fields.content) }),
    );
  }
  return { messages: [...messages.values()], placeOf, files };
}

function isBlank({ content, attachments, images, tool_calls, role }: SourceMessage): boolean {
  return !content.trim() && !attachments?.length && !images?.length && !tool_calls?.length && role !== 'tool';
}

function newestLeaf(messages: Message[]): string | null {
  const parents = new Set(messages.map(({ parent }) => parent));
  const leaves = messages.filter(({ id }) => !parents.has(id));
  return leaves.sort((a, b) => (a.time ?? '').localeCompare(b.time ?? '')).at(-1)?.id ?? null;
}

/** So that readers can set a field to whatever they found, and files still hold only what is set. */
function withoutUnset<Value extends object>(value: Value): Value {
  const isSet = (field: unknown): boolean =>
    field !== undefined && field !== false && !(Array.isArray(field) && field.length === 0);
  return pickBy(value, isSet) as Value;
}
