import { attempt } from 'es-toolkit';
import { asList, asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import type { Message } from '#shared/chat/schema';
import { parseJson } from '../reading/parse-json';
import { documentBlock } from '../reading/parts';
import { cardText } from './cards';

const OLD_MARKER =
  /【[^【】†\n]{1,40}†[^【】\n]{0,200}】|(&#8203;)?:contentReference\[oaicite:\d+\]\{index=\d+\}/g;
const MARKER = /\ue200([^\ue200\ue201]*)\ue201/g;
/** Emphasis around ordinary text, and a marker that a stopped reply left open. */
const LEFTOVERS = /\ue200[\w\ue202]*|[\ue201-\ue206]/g;
const WRITING = /^:::writing\{([^\n]*)\n(.*?)(?:\n::: *$|(?!.))/gms;
const SANDBOX_LINK = /!?\[([^[\]\n]*)\]\(sandbox:((?:[^()\n]|\([^()\n]*\))*)\)/g;

/** Markers mean nothing outside ChatGPT. Citations go, and any other becomes what it showed. */
export function withoutCitations(text: string, metadata: Loose = {}): string {
  const references = new Map(asRecords(metadata.content_references).map((each) => [each.matched_text, each]));
  return text
    .replace(OLD_MARKER, '')
    .replace(MARKER, (marker, inside: string) => shownBy(inside, references.get(marker) ?? {}))
    .replace(LEFTOVERS, '');
}

function shownBy(marker: string, reference: Loose): string {
  const [kind = '', payload = ''] = marker.split('\ue202');
  if (/cite|^$|^entity_metadata$/.test(kind) || reference.type === 'hidden') return '';
  if (/^i$|image/.test(kind)) return '*[Pictures that are not in the export]*';
  if (['link_title', 'url', 'video', 'navlist'].includes(kind)) return payload;
  const [, data] = attempt(() => parseJson(payload));
  // An entity or a product is a word of the sentence, between its kind or id and a description.
  if (Array.isArray(data)) return asText(data[1]) ?? '';
  const { selections, tags } = asRecord(data);
  const products = asList(selections).map((product, at) =>
    [asList(product)[1], asList(tags)[at]].filter(asText).join(': '),
  );
  const stored = asRecord(reference.data);
  return (
    cardText(products) ||
    widgetsText(asRecord(data)) ||
    widgetsText({ [String(stored.widget_type)]: stored }) ||
    (asText(reference.alt) ?? '*[A widget that is not in the export]*')
  );
}

/** Each widget is its data, under its name. */
function widgetsText(widgets: Loose): string {
  return Object.entries(widgets)
    .map(([name, data]) => {
      const formula = /math/.test(name) && asText(asRecord(data).content);
      return formula ? `$$\n${formula}\n$$` : cardText(data);
    })
    .filter(Boolean)
    .join('\n\n');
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
