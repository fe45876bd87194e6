// A model's calls in plain words.
import { attempt, isPlainObject, uniq } from 'es-toolkit';
import { plural } from './base/text';
import type { ShownMessage } from './chat-view';

type Call = { name: string; arguments: string };

/** Chats of the first release hold calls of `search_past_chats`. */
const SEARCHES = ['recall', 'search_past_chats'];
const READ = 'read_past_chat';

export const isLookUp = (name = ''): boolean => name === READ || SEARCHES.includes(name);

/** A model may have written anything there. */
function inputOf(call: Call): Record<string, unknown> {
  const [, input] = attempt(() => JSON.parse(call.arguments));
  return isPlainObject(input) ? input : {};
}

/** What is looked for, or the title of the chat to be read, if a search in `messages` has given it. */
function aimOf(call: Call, messages: Iterable<ShownMessage>): string {
  const { question, query, id } = inputOf(call);
  if (call.name !== READ)
    return `your chats for ${String(question ?? query ?? '').replace(/[?？]$/, '') || 'anything'}`;
  const sources = [...messages].flatMap((message) => message.sources ?? []);
  const title = id && sources.find(({ url }) => url.startsWith(`chat:${id}`))?.title;
  return title ? `your chat “${title}”` : 'a past chat';
}

/** A look-up that is about to be made. */
export const describeLookUp = (call: Call, messages: Iterable<ShownMessage>): string =>
  `${call.name === READ ? 'Read' : 'Search'} ${aimOf(call, messages)}`;

/** One line for steps that call tools, and their results. */
export function describeCalls(messages: ShownMessage[]): string {
  const calls = messages.flatMap(({ tool_calls = [] }, position) =>
    tool_calls.map((call) => ({
      ...call,
      // Some servers give every call the same id.
      result: messages.find((each, at) => at > position && each.tool_call_id === call.id),
    })),
  );
  const lookUps = calls
    .filter(({ name }) => isLookUp(name))
    .map(({ result, ...call }) => {
      const aim = aimOf(call, messages);
      if (!result || result.status) return `Did not ${call.name === READ ? 'read' : 'search'} ${aim}`;
      return call.name === READ
        ? `Read ${aim}`
        : `Searched ${aim}: ${result.sources?.length ?? 'nothing'} found`;
    });
  const others = calls.flatMap(({ name }) => (isLookUp(name) ? [] : name));
  const called = others.length > 1 ? `${plural(others.length, 'tool call')}: ` : 'Called ';
  const parts = [...uniq(lookUps), ...(others.length > 0 ? [called + uniq(others).join(', ')] : [])];
  return parts.join(' · ') || 'Tool results';
}

/** Every value of a call's arguments under its name, such as `options.depth`, so that approval hides none. */
export function argumentRows(value: unknown, name = ''): [name: string, value: string][] {
  if (typeof value !== 'object' || value === null) return [[name, String(value)]];
  const entries = Object.entries(value);
  if (entries.length === 0) return name ? [[name, 'empty']] : [];
  return entries.flatMap(([key, each]) =>
    argumentRows(each, Array.isArray(value) ? `${name} ${Number(key) + 1}` : name ? `${name}.${key}` : key),
  );
}
