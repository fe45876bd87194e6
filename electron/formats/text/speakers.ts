import type { Line } from './fences';

export interface Label {
  role: 'user' | 'assistant' | 'system';
  /** `page` is a screen-reader heading from a chat site. The others are how people and exporters mark turns. */
  style: 'page' | 'heading' | 'bold' | 'plain';
  /** A heading's level, or 0. */
  depth: number;
  name: string;
  /** What follows it on its line. */
  rest: string;
}

const BOTS = 'ChatGPT|Claude|Gemini|(?:GitHub )?Copilot|Grok|DeepSeek|Perplexity|Bard|Le Chat';
const PAGE_USER =
  'You said|Vous avez dit|Du hast gesagt|Sie haben gesagt|(?:Tú )?dijiste|Has dicho|Você disse|Hai detto|Вы сказали|[您你]说|你說|나의 말|あなた';
const PAGE_BOT = `(?:O )?(?:${BOTS}) ?(?:said|responded|a dit|hat gesagt|sagte|dijo|ha dicho|disse|ha detto|сказал|说|說|의 말)`;
const PAGE = new RegExp(`^(?:(${PAGE_USER})|(${PAGE_BOT}))$`, 'i');
const USER =
  /^(User|Human|You(?: asked)?|Me|Prompt|Question|Q|Usuario|Usuário|Utilisateur|Benutzer|用户|ユーザー|あなた)$/i;
const BOT = new RegExp(
  `^((?:${BOTS})(?: response)?|Cursor|Assistant|AI|Bot|Model|GPT(-[\\w.]+)?|Response|Answer|A|Asistente|Assistente?|助手)$`,
  'i',
);

/** Wrappers, an emoji, the name, a remark such as a time, and a colon inside or outside the wrappers. */
const SHAPE =
  /^ {0,3}(#{1,6} +)?(\*\*|__)?(?:(?:\p{Extended_Pictographic}|\ufe0f|\u200d){1,8} *)?(\[[^\]]{1,30}\] )?([\p{L}][\p{L}\d .-]{0,24}?)(?:\*\*|__)?(?: *\([^)]{0,60}\)| [-·—] .{0,60}\d.{0,6}?(?=\**$))?\s?([:：])?(?:\*\*|__)?(?:\s?([:：]))?(?:(?<=[:：*_])\s*(.*)|\s*)$/u;

export function labelOn({ text, isCode }: Line): Label | undefined {
  if (isCode) return undefined;
  const [, heading, bold, , name = '', inner, outer, rest = ''] =
    SHAPE.exec(text.replace(/^_(\*\*.{1,90}\*\*)_$/, '$1').replace(/(?<=^.{0,20})\u00a0/g, ' ')) ?? [];
  const hasColon = Boolean(inner ?? outer);
  if (!name || (rest && !hasColon)) return undefined;
  const page = PAGE.exec(name.trim());
  const depth = heading?.trim().length ?? 0;
  if (page) return { role: page[1] ? 'user' : 'assistant', style: 'page', depth, name, rest };
  if (!hasColon && !heading && !bold) return undefined;
  const bare = name.trim();
  const role = USER.test(bare) ? 'user' : BOT.test(bare) ? 'assistant' : /^System$/i.test(bare) && 'system';
  return role
    ? { role, style: heading ? 'heading' : bold ? 'bold' : 'plain', depth, name: bare, rest }
    : undefined;
}

/** Within a prompt, "System: Debian 13" is something that the person wrote. */
function withoutSystemFacts(labels: (Label | undefined)[]): (Label | undefined)[] {
  let speaker: Label['role'] | undefined;
  return labels.map((label) => {
    if (label?.role === 'system' && speaker === 'user' && label.rest) return undefined;
    speaker = label?.role ?? speaker;
    return label;
  });
}

/** In a chat between named speakers, "A:" and "Answer:" are part of what they say. */
export const isVague = ({ name }: Label): boolean =>
  /^(Q|A|Question|Answer|Prompt|Response|Model)$/i.test(name);

/** Among turns headed "## Prompt" and "## Response", a message has headings such as "### User" or "## Answer". */
function withoutSubheadings(labels: (Label | undefined)[]): (Label | undefined)[] {
  const user = labels.find((label) => label?.role === 'user');
  const replies = labels.filter((label) => label?.role === 'assistant');
  const assistant = replies.find((label) => label?.depth === user?.depth) ?? replies[0];
  return labels.map((label) => {
    const first = label?.role === 'assistant' ? assistant : user;
    if (!label?.depth || !first) return label;
    const isRenamed =
      label.role !== 'system' && isVague(first) && label.name.toLowerCase() !== first.name.toLowerCase();
    return label.depth > first.depth || isRenamed ? undefined : label;
  });
}

/**
 * Each line's label, in the one style that this text marks its turns with. The same words in another style
 * are then part of a message. Nothing if the text has no speakers.
 */
export function speakersIn(lines: Line[]): (Label | undefined)[] | undefined {
  const labels = withoutSystemFacts(lines.map(labelOn));
  const only = (keep: (label: Label) => boolean): typeof labels =>
    labels.map((label) => (label && keep(label) ? label : undefined));
  const has = (some: typeof labels, role: Label['role']): boolean =>
    some.some((label) => label?.role === role);

  const bots = labels.filter((label) => label?.style === 'page' && label.role === 'assistant');
  // Only Claude and Gemini put words on a label's line, so on other pages such a line is prose.
  const hasPreviews = bots.some((label) => /Claude responded|Gemini/i.test(label?.name ?? ''));
  if (hasPreviews || bots.some((label) => !label?.rest))
    return only(({ style, rest }) => style === 'page' && (hasPreviews || !rest));

  const styles = new Set(labels.flatMap((label) => label?.style ?? []));
  const candidates = [
    ...[...styles].map((style) =>
      withoutSubheadings(only((label) => label.style === style && !isVague(label))),
    ),
    only((label) => !isVague(label)),
    ...[...styles].map((style) => withoutSubheadings(only((label) => label.style === style))),
  ];
  const startOf = (some: typeof labels): number =>
    some.findIndex((label) => label && label.role !== 'system');
  return candidates
    .filter((some) => has(some, 'user') && has(some, 'assistant'))
    .sort((a, b) => startOf(a) - startOf(b))[0];
}
