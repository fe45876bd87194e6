// A step of a reply between the SDK's parts and a stored message, and back.

import type { AssistantContent, ModelMessage, ToolResultPart } from 'ai';
import { attempt, isPlainObject, sumBy } from 'es-toolkit';
import { z } from 'zod';
import type { Message } from '#shared/chat/schema';
import { hashOf, randomId } from '../../system/hash';
import { isToolName } from './tool';

type Part = Exclude<AssistantContent, string>[number];
type Step = Pick<Message, 'tool_calls' | 'provider_state'>;

/** The model that a request is for. */
export interface Recipient {
  provider: string;
  model: string;
  /** Some providers refuse calls in the history of a request that offers no tools. */
  hasTools: boolean;
  /** Which steps bring their signed reasoning. One that is under way cannot do without. */
  stateOf: 'all' | 'this-turn' | 'none';
}

/**
 * The parts in their order, with their signatures. A text is only a length in the message's own field, so that
 * it is stored once, and `hash` tells whether someone has changed it since.
 */
const storedState = z.object({
  hash: z.string(),
  parts: z.array(
    z.looseObject({
      type: z.string(),
      length: z.int().nonnegative().optional(),
      providerOptions: z.record(z.string(), z.looseObject({})).optional(),
    }),
  ),
});
type StoredPart = z.infer<typeof storedState>['parts'][number];

const isOwnCall = (part: { type: string; providerExecuted?: unknown }): boolean =>
  part.type === 'tool-call' && !part.providerExecuted;
/** Such as a web search, and what it found. */
const isProvidersWork = (part: { type: string }): boolean =>
  part.type.startsWith('tool-') && !isOwnCall(part);

function hashOfStep({ content, reasoning = '', tool_calls = [] }: Partial<Message>): string {
  return hashOf(content ?? '', reasoning, ...tool_calls.map((call) => call.name + call.arguments));
}

export function stepFrom(response: ModelMessage[], history: Message[]): Step {
  const parts = response.flatMap(({ role, content }) =>
    role === 'assistant' && typeof content !== 'string' ? content : [],
  );
  // Some servers number their calls afresh in each step.
  const taken = new Set(history.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id)));
  const tool_calls = parts.flatMap((part) => {
    if (part.type !== 'tool-call' || part.providerExecuted) return [];
    const id = part.toolCallId && !taken.has(part.toolCallId) ? part.toolCallId : `call_${randomId()}`;
    taken.add(id);
    return { id, name: part.toolName, arguments: JSON.stringify(part.input ?? {}) };
  });
  const step = tool_calls.length > 0 ? { tool_calls } : {};

  // Reasoning without a signature, and pages that a search found, are needed only to go on after a call.
  const isNeeded = step.tool_calls
    ? parts.some((part) => isSigned(part) || part.type === 'reasoning' || isProvidersWork(part))
    : parts.some(isSigned) && !parts.some(isProvidersWork);
  if (!isNeeded) return step;
  const textOf = (type: 'text' | 'reasoning'): string =>
    parts.map((part) => (part.type === type ? part.text : '')).join('');
  const hash = hashOfStep({ ...step, content: textOf('text'), reasoning: textOf('reasoning') });
  return { ...step, provider_state: JSON.parse(JSON.stringify({ hash, parts: parts.flatMap(stored) })) };
}

const isSigned = (part: Part): boolean =>
  'providerOptions' in part &&
  Object.values(part.providerOptions ?? {}).some((options) => Object.keys(options).length > 0);

function stored(part: Part): object | [] {
  if (part.type === 'text' || part.type === 'reasoning')
    return { type: part.type, length: part.text.length, providerOptions: part.providerOptions };
  if (part.type === 'tool-call' && isOwnCall(part))
    return { type: part.type, providerOptions: part.providerOptions };
  return part.type.endsWith('file') ? [] : part;
}

/**
 * A step and its results in the provider's own form. Undefined if plain text must, or can, stand for it.
 * `callIds` gathers the ids that the request holds, which must differ.
 */
export function replayed(
  message: Message,
  results: Message[],
  recipient: Recipient,
  callIds: Set<string>,
  isUnderWay: boolean,
): ModelMessage[] | undefined {
  const { role, provider, content, tool_calls: calls = [], images, attachments } = message;
  if (role !== 'assistant' || provider !== recipient.provider || images || attachments) return undefined;
  const ids = calls.map(({ id }) => id);
  const callParts = calls.flatMap(({ id, name, arguments: json }, position) => {
    const [, given] = attempt(() => JSON.parse(json, (_key, value) => value?.toWellFormed?.() ?? value));
    // The result of a call with other arguments says what was wrong with them.
    const input = isPlainObject(given) ? given : {};
    const result = results[position];
    const isAnswered = result?.role === 'tool' && result.tool_call_id === id;
    const isFresh = /^[\w.:-]+$/.test(id) && !callIds.has(id) && ids.indexOf(id) === position;
    return isAnswered && isFresh && isToolName(name)
      ? { type: 'tool-call' as const, toolCallId: id, toolName: name, input }
      : [];
  });
  if (callParts.length < calls.length || (calls.length > 0 && !recipient.hasTools)) return undefined;

  const layout = layoutOf(message, recipient, isUnderWay);
  if (calls.length === 0 && !(layout && content.trim())) return undefined;
  const parts = filled(layout ?? [{ type: 'text', length: content.length }], message, callParts);
  for (const id of ids) callIds.add(id);
  const answers = callParts.map(({ toolCallId, toolName }, position): ToolResultPart => {
    const { content: text = '', status } = results[position] ?? {};
    const value = text.trim() ? text.toWellFormed() : '[No output.]';
    return {
      type: 'tool-result',
      toolCallId,
      toolName,
      output: { type: status ? 'error-text' : 'text', value },
    };
  });
  return [
    { role, content: parts },
    ...(calls.length > 0 ? [{ role: 'tool' as const, content: answers }] : []),
  ];
}

function layoutOf(message: Message, recipient: Recipient, isUnderWay: boolean): StoredPart[] | undefined {
  const takesState = recipient.stateOf === 'all' || (recipient.stateOf === 'this-turn' && isUnderWay);
  if (!takesState || message.model !== recipient.model) return undefined;
  const { hash, parts = [] } = storedState.safeParse(message.provider_state).data ?? {};
  const length = sumBy(parts, (part) => (part.type === 'text' ? (part.length ?? 0) : 0));
  const isIntact = hash === hashOfStep(message) && length === message.content.length;
  return isIntact && (isUnderWay || !parts.some(isProvidersWork)) ? parts : undefined;
}

/** Calls that the layout has no place for come last. */
function filled(layout: StoredPart[], { content, reasoning = '' }: Message, calls: Part[]): Part[] {
  const rest = { text: content, reasoning };
  const unplaced = [...calls];
  const parts = layout.flatMap(({ length = 0, ...part }): object | [] => {
    if (isOwnCall(part)) return unplaced.splice(0, 1).map((call) => ({ ...part, ...call }));
    if (part.type !== 'text' && part.type !== 'reasoning') return part;
    const text = rest[part.type].slice(0, length).toWellFormed();
    rest[part.type] = rest[part.type].slice(length);
    return part.type === 'text' && !text.trim() ? [] : { ...part, text };
  });
  return [...(parts as Part[]), ...unplaced];
}
