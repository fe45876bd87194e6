import { type Ancestry, MARKS, mergeChoices } from '#shared/chat/choices';
import type { Message } from '#shared/chat/schema';
import { parentsFirst } from '#shared/chat/tree';
import { hashOf } from '../../system/hash';
import { afterErasure, withMergedExcerpts } from './erasure';
import { supersedes } from './revise';

/** Versions that a merge made of one message share the part of their id before the tilde. */
export function lineageOf({ id }: Message): string {
  return id.split('~', 1)[0] ?? id;
}

/** Every message of both. Where they disagree on one and neither's version is the later, both versions are kept. */
export function uniteMessages(
  stored: Message[],
  incoming: Message[],
  { base = [], takesUntimed }: Ancestry<Message[]>,
): { messages: Message[]; placeOf: (id: string) => string; grew: boolean } {
  const united = new Map(stored.map((message) => [message.id, message]));
  const lineages = Map.groupBy(stored, lineageOf);
  const bases = new Map(base.map((message) => [message.id, message]));
  /** New messages that no source gave. If a known one follows, they were put in by hand. */
  const added = new Set<string | null>();
  const moved = new Map<string, string>();
  const taken = new Set<string>();
  const placeOf = (id: string): string => moved.get(id) ?? id;
  let grew = false;
  let isReordered = false;

  for (const message of incoming) {
    const parent = message.parent && placeOf(message.parent);
    const twins = (lineages.get(lineageOf(message)) ?? []).filter(
      (other) =>
        !taken.has(other.id) &&
        // Under an unmoved parent the id alone decides, so that removing an entry by hand does not fork the chat.
        (other.parent === parent || (other.id === message.id && parent === message.parent)),
    );
    const twin =
      twins.find((other) => other.content === message.content) ??
      twins.find((other) => isSame(other, message));

    let placed: Message;
    if (twin) {
      placed = mergeChoices(
        MARKS,
        withMergedExcerpts(combine(twin, message), [twin, message]),
        [twin, message],
        {
          base: bases.get(twin.id),
          takesUntimed,
        },
      );
      if (added.has(parent)) {
        placed.parent = parent;
        isReordered = true;
      }
    } else {
      placed = { ...message, parent };
      while (united.has(placed.id))
        placed.id = `${lineageOf(message)}~${hashOf(placed.id, parent ?? '', message.content)}`;
      if (!placed.source_hash) added.add(placed.id);
    }
    grew ||= placed.content !== twin?.content;
    united.set(placed.id, placed);
    taken.add(placed.id);
    if (placed.id !== message.id) moved.set(message.id, placed.id);
  }
  const messages = [...united.values()];
  return { messages: isReordered ? parentsFirst(messages) : messages, placeOf, grew };
}

export function isAsImported(message: Message): boolean {
  return message.source_hash === hashOf(message.content);
}

function extendsImported(longer: Message, shorter: Message): boolean {
  return longer.content.startsWith(shorter.content) && isAsImported(shorter) && isAsImported(longer);
}

/** Whether two texts are one message: edited or erased on one side only, or read before it was finished. */
function isSame(a: Message, b: Message): boolean {
  if (afterErasure(a, b) || afterErasure(b, a) || supersedes(a, b) || supersedes(b, a)) return true;
  if (a.source_hash === b.source_hash) return isAsImported(a) || isAsImported(b);
  return extendsImported(a, b) || extendsImported(b, a);
}

function combine(ours: Message, theirs: Message): Message {
  const place = { id: ours.id, parent: ours.parent };
  const revised = supersedes(ours, theirs) ? ours : supersedes(theirs, ours) ? theirs : undefined;
  const later = afterErasure(ours, theirs) ?? afterErasure(theirs, ours) ?? revised;
  if (later) return { ...later, ...place };
  const takeTheirText =
    theirs.content !== ours.content &&
    (ours.source_hash === theirs.source_hash ? isAsImported(ours) : extendsImported(theirs, ours));
  const combined: Message = {
    ...(takeTheirText ? { ...ours, ...theirs } : { ...theirs, ...ours }),
    ...place,
  };
  // A later export may bring the files that an earlier one only named.
  if (filesIn(theirs) > filesIn(ours)) combined.attachments = theirs.attachments;
  return combined;
}

function filesIn(message: Message): number {
  return message.attachments?.filter(({ file }) => file).length ?? 0;
}
