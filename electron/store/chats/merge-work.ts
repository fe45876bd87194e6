// An agent's work is no part of a message's text, so it neither makes a new version of one nor follows its text.

import { maxBy } from 'es-toolkit';
import type { Action, Message } from '#shared/chat/schema';

/** The united messages, each with all the actions that either side has for it, and the fuller count of tokens. */
export function withAllWork(
  united: Message[],
  [stored, incoming]: [Message[], Message[]],
  placeOf: (id: string) => string,
): Message[] {
  const versions = Map.groupBy(
    [...stored, ...incoming.map((each) => ({ ...each, id: placeOf(each.id) }))].filter(
      ({ actions, usage, source_hash }) => actions || (usage && source_hash),
    ),
    ({ id }) => id,
  );
  if (versions.size === 0) return united;
  const merged = united.map((message) => {
    const all = [message, ...(versions.get(message.id) ?? [])];
    const actions = all.map((each) => each.actions).reduce(uniteActions);
    const usage = maxBy(all, sizeOfUsage)?.usage;
    return { ...message, ...(actions && { actions }), ...(usage && { usage }) };
  });
  // A prompt holds a turn's work only until the agent says something.
  const answered = new Set(
    merged.flatMap(({ role, parent, actions, usage, source_hash }) =>
      role === 'assistant' && source_hash && (actions || usage) ? parent : [],
    ),
  );
  return merged.map((message) => {
    const { actions, usage, ...prompt } = message;
    return message.role === 'user' && answered.has(message.id) ? prompt : message;
  });
}

const sizeOfUsage = ({ usage }: Message): number =>
  usage ? (usage.input ?? 0) + (usage.output ?? 0) + (usage.cost ?? 0) : -1;

/** In the order of the longer list. Ours stands, since a secret may have been erased from it, and is filled in. */
function uniteActions(ours?: Action[], theirs?: Action[]): Action[] | undefined {
  if (!ours || !theirs || ours === theirs) return ours ?? theirs;
  const united = new Map((theirs.length > ours.length ? theirs : ours).map((each) => [each.id, each]));
  for (const action of ours) united.set(action.id, action);
  for (const their of theirs) {
    const our = united.get(their.id) ?? their;
    const [isOursOpen, isTheirsOpen] = [our, their].map(({ status }) => status === 'unfinished');
    united.set(their.id, isOursOpen === isTheirsOpen ? { ...their, ...our } : isOursOpen ? their : our);
  }
  return [...united.values()].sort((a, b) => a.at - b.at);
}
