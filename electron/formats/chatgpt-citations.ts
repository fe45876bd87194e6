import type { Message } from '#shared/chat/schema';
import { asRecord, asRecords, asText, type Loose } from './loose';

const OLD_MARKER = /【[^【】†\n]{1,20}†[^【】\n]{0,200}】/g;
const MARKER = /\ue200([^\ue200\ue201]*)\ue201/g;
const EMPHASIS = /[\ue203\ue204]/g;

/** Removes citation markers, which mean nothing outside ChatGPT. One that stands for a word becomes that word. */
export function withoutCitations(text: string): string {
  return text
    .replace(OLD_MARKER, '')
    .replace(MARKER, (_marker, inside: string) => {
      const [kind = '', payload = ''] = inside.split('\ue202');
      if (kind.endsWith('entity')) return entityName(payload);
      return ['link_title', 'url', 'video'].includes(kind) ? payload : '';
    })
    .replace(EMPHASIS, '');
}

function entityName(payload: string): string {
  try {
    return asText(JSON.parse(payload)[1]) ?? '';
  } catch {
    return '';
  }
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
