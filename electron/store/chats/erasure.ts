// A message remembers, as hashes, the texts that a secret was erased from, so that no merge brings one back.

import { excerptsIn } from '#shared/chat/excerpts';
import type { Message } from '#shared/chat/schema';
import { isQuotation, LEFT_OUT } from '#shared/chat/withheld';
import { hashOf } from '../../system/hash';

export function withErasure(clean: Message, { content }: Message): Message {
  return { ...clean, erased: [...(clean.erased ?? []), { length: content.length, hash: hashOf(content) }] };
}

/** Of each passage that copies of a prompt hold, an erasure beats the words, which beat an export's blank. */
export function withMergedExcerpts(merged: Message, copies: Message[]): Message {
  if (excerptsIn(merged).length === 0) return merged;
  const attachments = merged.attachments?.map((file) => {
    if (!file.excerpt) return file;
    const twins = [merged, ...copies]
      .flatMap(excerptsIn)
      .filter(({ excerpt }) => excerpt.number === file.excerpt?.number);
    return twins.find(({ excerpt }) => excerpt.erased) ?? twins.find(({ excerpt }) => excerpt.url) ?? file;
  });
  return { ...merged, attachments };
}

/** `clean` in place of `other`, if that is a reading from before an erasure. What its source added since is kept. */
export function afterErasure(clean: Message, other: Message): Message | undefined {
  // An export leaves a quotation out, which is no new version of it.
  if (other.content === LEFT_OUT && !other.erased && isQuotation(clean)) return clean;
  if (!clean.erased || clean.erased.length <= (other.erased?.length ?? 0)) return undefined;
  if (clean.content.startsWith(other.content)) return clean;
  const earlier = clean.erased.findLast(
    ({ length, hash }) => hash === hashOf(other.content.slice(0, length)),
  );
  if (!earlier) return undefined;
  const added = other.content.slice(earlier.length);
  if (!added) return clean;
  return withErasure({ ...clean, content: clean.content + added, source_hash: other.source_hash }, other);
}
