// What exporters put around a chat: facts above it, a time under each label, and their own name below.
import type { SourceMessage } from '../reading/reader';
import { timeInAnyLocale } from '../web/localised-time';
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
  if (!next || next.role === 'assistant' || hasReply || !KNOWN_FACTS.some((name) => facts.has(name)))
    return { length: 0 };
  const agent = siteOf(facts.get('link') ?? facts.get('url'));
  const date = facts.get('created') ?? facts.get('date') ?? '';
  // The extensions that link to a chat write its month first. Elsewhere 3/6 could be either day.
  const isCertain = /^\d{4}-/.test(date) || (agent && facts.has('created') && date.includes('/'));
  return { length, agent, date: isCertain ? date : undefined };
}

export const siteOf = (link = ''): string | undefined =>
  Object.entries(SITES).find(([host]) => link.includes(`//${host}/`))?.[1];

const STAMP =
  /^(?:<time datetime="([^"]+)"[^\n]*<\/time>|((?=.*\d{4})(?=.*\d:\d\d)(?:\P{L}*\p{L}{1,4}(?!\p{L})){0,5}\P{L}*))$/u;
const THINKING = /^<details>\n<summary>(?:Thought for \d+ seconds|Thinking)<\/summary>.*?\n<\/details>\s*/s;
const SIGNATURE = /\n *\n-{3,}\s+Powered by \[[^\]\n]+\]\([^)\n]+\)$/;

/** A first line is taken for a time only if every message has one, and there is more than that. */
export function withoutExporterLines(messages: SourceMessage[]): SourceMessage[] {
  const stamps = messages.map(({ content }) => STAMP.exec(/^.{1,120}(?=\n|$)/.exec(content)?.[0] ?? ''));
  const isStamped = stamps.every(Boolean) && messages.some(({ content }) => content.includes('\n'));
  return messages.map((message, at) => {
    const [line = '', exact, local = ''] = (isStamped && stamps[at]) || [];
    const said = message.content.slice(line.length).replace(/^\s*\n/, '');
    const content = message.role === 'assistant' ? said.replace(THINKING, '') : said;
    const time = exact ?? timeInAnyLocale(local);
    return {
      ...message,
      time,
      content: at === messages.length - 1 ? content.replace(SIGNATURE, '').trimEnd() : content,
    };
  });
}
