import { asList, asRecord, asText, type Loose } from '#shared/base/json';
import { asKeyword } from '../reading/times';

/** As `String`, which throws at a record that has a field named `toString`. */
export const written = (value: unknown): string => (value && typeof value === 'object' ? '' : String(value));

/** The texts of a message whose content is a string, or a list of strings and blocks. */
export function textsIn(content: unknown, isText: (block: Loose) => boolean): string[] {
  if (typeof content === 'string') return [content];
  return asList(content).flatMap(
    (part) => asText(part) ?? (isText(asRecord(part)) ? (asText(asRecord(part).text) ?? []) : []),
  );
}

export const blockTexts = (content: unknown): string[] =>
  textsIn(content, ({ type }) => asKeyword(type) === 'text');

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

/** What stands beside a tag in a sentence about it. */
const AROUND_MENTION = /^[ `'".,?)]?$/;

/** Cuts out these tags and what they hold, even when nested or never closed. A mere mention of one stays. */
export const withoutTags = (text: string, names: string[]): string => names.reduce(withoutTag, text);

function withoutTag(text: string, name: string): string {
  const tags = text.includes(`<${name}>`) ? [...text.matchAll(new RegExp(`<(/?)${name}>`, 'g'))] : [];
  let kept = '';
  let from = 0;
  let depth = 0;
  let isOpen = false;
  tags.forEach(({ 0: tag, 1: slash, index }, at) => {
    const isMention = slash
      ? depth === 0 && (from === 0 || AROUND_MENTION.test(text.charAt(index - 1)))
      : AROUND_MENTION.test(text.charAt(index + tag.length)) && (depth > 0 || !tags[at + 1]?.[1]);
    if (isMention) return;
    isOpen = !slash;
    // A second closing tag shows that the first was only quoted, so what lies between is cut too.
    if (isOpen && depth === 0) kept += text.slice(from, index);
    depth = Math.max(0, depth + (isOpen ? 1 : -1));
    from = index + tag.length;
  });
  return isOpen ? kept : kept + text.slice(from);
}
