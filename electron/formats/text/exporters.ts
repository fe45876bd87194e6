// What exporters put around a chat: facts above it, a time under each label, and their own name below.
import type { SourceMessage } from '../reading/reader';
import { slashedTime, timesInOneLocale } from '../web/localised-time';
import type { Line } from './fences';
import { isVague, labelOn } from './speakers';

const FACT = /^(?:[-*] )?(?:\*\*)?(\p{L}[\p{L} ]{0,20})(?:\*\*)?:(?:\*\*)? +(\S.*)$/u;
const KNOWN_FACTS = ['created', 'updated', 'exported', 'date', 'link', 'url'];
const SITES = {
  'chatgpt.com': 'chatgpt',
  'chat.openai.com': 'chatgpt',
  'claude.ai': 'claude',
  'gemini.google.com': 'gemini',
  'aistudio.google.com': 'ai-studio',
  'grok.com': 'grok',
  'copilot.microsoft.com': 'microsoft-copilot',
};

export interface Header {
  /** In lines. None of them is a speaker's, though one may read "User: Ann". */
  length: number;
  agent?: string;
  date?: string;
  /** It has an extension's own facts, so what follows is a chat however it begins. */
  isSigned?: boolean;
}

export function headerOf(lines: Line[]): Header {
  const length = lines.findIndex(
    ({ text }, at) => !FACT.test(text) && !/^(-{3,})?\s*$/.test(text) && !(at === 0 && text.startsWith('# ')),
  );
  const above = lines.slice(0, Math.max(0, length));
  const facts = new Map(
    above.map(({ text }) => FACT.exec(text)).map((fact) => [fact?.[1]?.toLowerCase(), fact?.[2]?.trim()]),
  );
  const next = lines[length] && labelOn(lines[length]);
  const hasReply = above.map(labelOn).some((label) => label?.role === 'assistant' && !isVague(label));
  const agent = siteOf(facts.get('link') ?? facts.get('url'));
  const isSigned = Boolean(agent) && facts.has('exported');
  const opensChat = isSigned || (next && next.role !== 'assistant');
  if (!opensChat || hasReply || !KNOWN_FACTS.some((name) => facts.has(name))) return { length: 0 };
  const date = facts.get('created') ?? facts.get('date') ?? '';
  if (/^\d{4}-/.test(date)) return { length, agent, isSigned, date };
  // Elsewhere 3/6 could be either day.
  const [first] = agent ? extensionTimes((name) => facts.get(name)) : [];
  return { length, agent, isSigned, date: first };
}

/** When a chat began, or failing that was exported, and when it ended. The month is first unless it cannot be. */
export function extensionTimes(fact: (name: string) => string | undefined): (string | undefined)[] {
  const lines = ['created', 'updated', 'exported'].map((name) => fact(name) ?? '');
  const [created, updated, exported] = timesInOneLocale(lines).map(
    (time, at) => time ?? slashedTime(lines[at] ?? '', false),
  );
  return [created ?? exported, updated];
}

export const siteOf = (link = ''): string | undefined =>
  Object.entries(SITES).find(([host]) => link.includes(`//${host}/`))?.[1];

/** The time may be quoted, and be followed by the model. */
const STAMP =
  /^(?:<time datetime="([^"]+)"[^\n]*<\/time>|(?:> )?((?=.*\d{4})(?=.*\d:\d\d)(?:[^\p{L}·]*\p{L}{1,4}(?!\p{L})){0,5}[^\p{L}·]*)(?:· ([\w.-]+))?)$/u;
const THINKING = /^<details>\n<summary>(?:Thought for \d+ seconds|Thinking)<\/summary>.*?\n<\/details>\s*/s;
/** The forms that the extensions give it: a block of plain text, or a quotation that says what it is. */
const SHOWN_THINKING =
  /^(?:(`{4})plaintext\nThought process\b(?:.*\n)*?\1(?=\n|$)|(?:Thought\n\n)?(?=> (?:\*\*)?Thinking(?: steps|:)|(?:>.*\n)*> Thought for [\w ]+(?:\n|$))(?:>.*(?:\n|$))+)\s*/;
const SIGNATURE = /\n *\n(?:-{3,}\s+Powered by \[[^\]\n]+\]|Powered by \w+ Exporter )\([^)\n]+\)$/;

/** Unless the header is an extension's, a bare time is taken off only if every message opens with one. */
export function withoutExporterLines(messages: SourceMessage[], { isSigned, date }: Header): SourceMessage[] {
  const found = messages.map(({ content }) => STAMP.exec(/^.{1,120}(?=\n|$)/.exec(content)?.[0] ?? ''));
  const isStamped =
    (isSigned ? found.filter(Boolean).length * 2 > found.length : found.every(Boolean)) &&
    messages.some(({ content }) => content.includes('\n'));
  const stamps = found.map((stamp) => (isStamped || stamp?.[1] ? stamp : null));
  const times = timesInOneLocale(
    stamps.map((stamp) => stamp?.[2] ?? ''),
    date,
  );
  return messages.map((message, at) => {
    const [line = '', exact, , model] = stamps[at] ?? [];
    const whole =
      at === messages.length - 1 ? message.content.replace(SIGNATURE, '').trimEnd() : message.content;
    const said = whole.slice(line.length).replace(/^\s*\n/, '');
    const content =
      message.role === 'assistant' ? said.replace(isSigned ? SHOWN_THINKING : THINKING, '') : said;
    return { ...message, time: exact ?? times[at], model, content };
  });
}
