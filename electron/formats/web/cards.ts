// Chat sites draw some of a reply as a card or a widget, and export it as the data that they drew it from.
import { asText, isRecord, type Loose } from '#shared/base/json';

const HEADING = /^(\w*title|label|name|question)$/;
const PROSE = /^(body|content|text|description|narrative|notes?|summary)$/;
/** What places or styles a card, and was not there to be read. */
const UNSEEN = /^(id|\w+_ids?|kind|\w*type|style|color|icon|latitude|longitude|loading_messages)$/;

/** A card's words as Markdown. New cards appear often, so this goes by no card's own layout. */
export function cardText(card: unknown): string {
  const names = new Map<string, string>();
  // A recipe's steps refer to its ingredients by their ids.
  return blocksOf(card, names)
    .join('\n\n')
    .replace(/\{(\w+)\}/g, (reference, id: string) => names.get(id) ?? reference);
}

function blocksOf(value: unknown, names: Map<string, string>): string[] {
  if (Array.isArray(value))
    return value.every(isPlain)
      ? [value.map((item) => `- ${item}`).join('\n')].filter(Boolean)
      : value.flatMap((item) => blocksOf(item, names));
  if (!isRecord(value)) return isPlain(value) ? [String(value)] : [];
  const [id, name] = [asText(value.id), asText(value.name)];
  if (id && name) names.set(id, name);
  return [
    ...headOf(value),
    ...Object.entries(value).flatMap(([key, field]) => {
      if (UNSEEN.test(key)) return [];
      return isPlain(field) && !PROSE.test(key) ? [] : blocksOf(field, names);
    }),
  ];
}

const isPlain = (value: unknown): boolean => typeof value === 'number' || asText(value) !== undefined;

/** Its title and short facts, on one line. */
function headOf(record: Loose): string[] {
  const facts = Object.entries(record)
    .filter(([key, field]) => isPlain(field) && !UNSEEN.test(key) && !PROSE.test(key))
    .sort(([a], [b]) => Number(HEADING.test(b)) - Number(HEADING.test(a)))
    .map(([key, field]) => (HEADING.test(key) ? `**${field}**` : `${key.replaceAll('_', ' ')}: ${field}`));
  return facts.length > 0 ? [facts.join(' · ')] : [];
}
