import { asList, asRecord, asText, type Loose } from '../loose';

/** The texts of a message whose content is a string, or a list of strings and blocks. */
export function textsIn(content: unknown, isText: (block: Loose) => boolean): string[] {
  if (typeof content === 'string') return [content];
  return asList(content).flatMap(
    (part) => asText(part) ?? (isText(asRecord(part)) ? (asText(asRecord(part).text) ?? []) : []),
  );
}

export function joined(texts: string[]): string {
  return texts
    .map((text) => text.replace(/^\s*\n/, '').trimEnd())
    .filter(Boolean)
    .join('\n\n')
    .trim();
}

/** What the first such tag holds. */
export function insideTag(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end).trim();
}

/** Cuts out these tags and what they hold. One that is never closed is the person writing about it. */
export function withoutTags(text: string, tags: string[]): string {
  return tags.reduce((whole, tag) => {
    const pieces = whole.split(`</${tag}>`);
    const cut = (piece: string): string =>
      piece.includes(`<${tag}>`) ? piece.slice(0, piece.indexOf(`<${tag}>`)) : `${piece}</${tag}>`;
    return pieces.slice(0, -1).map(cut).join('') + pieces.at(-1);
  }, text);
}
