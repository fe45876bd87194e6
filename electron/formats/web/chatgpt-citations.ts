import { attempt } from 'es-toolkit';
import type { Message } from '#shared/chat/schema';
import { asRecord, asRecords, asText, type Loose } from '../loose';
import { documentBlock } from '../parts';

const OLD_MARKER =
  /【[^【】†\n]{1,40}†[^【】\n]{0,200}】|(&#8203;)?:contentReference\[oaicite:\d+\]\{index=\d+\}/g;
const MARKER = /\ue200([^\ue200\ue201]*)\ue201/g;
/** Emphasis around ordinary text, and a marker that a stopped reply left open. */
const LEFTOVERS = /\ue200[\w\ue202]*|[\ue201-\ue206]/g;
const WRITING = /^:::writing\{([^\n]*)\n(.*?)(?:\n::: *$|(?!.))/gms;
const SANDBOX_LINK = /!?\[([^[\]\n]*)\]\(sandbox:((?:[^()\n]|\([^()\n]*\))*)\)/g;

/** Removes citation markers, which mean nothing outside ChatGPT. One that stands for a word becomes that word. */
export function withoutCitations(text: string): string {
  return text
    .replace(OLD_MARKER, '')
    .replace(MARKER, (_marker, inside: string) => {
      const [kind = '', payload = ''] = inside.split('\ue202');
      if (kind.endsWith('entity')) return asText(attempt(() => JSON.parse(payload)[1])[1]) ?? '';
      return ['link_title', 'url', 'video'].includes(kind) ? payload : '';
    })
    .replace(LEFTOVERS, '');
}

/** Such a link leads nowhere outside ChatGPT, so it becomes its words and the file's name. */
export function withoutSandboxLinks(text: string): string {
  return text.replace(SANDBOX_LINK, (_link, words: string, path: string) => {
    const name = path.slice(path.lastIndexOf('/') + 1);
    return words.includes(name) ? words : `${words} (${name})`;
  });
}

/** ChatGPT draws a box around a letter or a post. Only its words, and its subject or title, are kept. */
export function withoutWritingFences(text: string): string {
  return text.replace(WRITING, (_block, attributes: string, words: string) => {
    const title = /\b(?:subject|title)="([^"]+)"/.exec(attributes)?.[1];
    return title ? documentBlock(title, words) : words;
  });
}

/** The pages that the markers pointed to. */
export function citedSources(metadata: Loose): Message['sources'] {
  const pages = [
    ...asRecords(metadata.citations).map((citation) => asRecord(citation.metadata)),
    ...asRecords(metadata.content_references).flatMap((reference) => [
      reference,
      ...asRecords(reference.items),
    ]),
  ];
  const titles = new Map(pages.map(({ url, title }) => [asText(url), asText(title)]));
  return [...titles].flatMap(([url, title]) => (url ? [{ url, ...(title && { title }) }] : []));
}
