// Perplexity's own Markdown of a thread. Only a prompt's first line is marked, as a heading.

import type { SourceMessage } from '../reading/reader';
import { toChat } from '../reading/to-chat';
import { type Line, linesOf, textFrom } from './fences';
import { frontMatterOf, sectionsOf, textReader } from './sections';

const LOGO = /^<img src="https:\/\/r2cdn\.perplexity\.ai[^\n]*/;
const END_MARK = /^<div [^>]*>⁂<\/div>\s*$/;
const UNCITED = /<span style="display: ?none">[^<]*<\/span>/g;
const FOOTNOTE = /^\[\^([\d_]+)\]: *(.*)/;

/** A notes app may have put its own facts above it. */
const pageIn = (text: string): string => frontMatterOf(text).body.trimStart();

export const perplexityPage = textReader(
  (head) => LOGO.test(pageIn(head)),
  (text, source) => [
    toChat(
      { agent: 'perplexity', messages: exchangesIn(pageIn(text).replace(LOGO, '')).flatMap(readExchange) },
      source,
    ),
  ],
);

/** An answer may have rules and headings of its own. Its footnotes tell: `[^2_1]` is in the second exchange. */
function exchangesIn(text: string): string[] {
  const { above, sections } = sectionsOf(text, /^---$/);
  const isSingle = /^\[\^\d+\]:/m.test(text) && !/^\[\^\d+_\d+\]:/m.test(text);
  const exchanges = [[above]];
  for (const section of sections) {
    const last = exchanges.at(-1) ?? [];
    const number = isSingle ? 1 : Number(/\[\^(\d+)_\d+\]/.exec(section.text)?.[1]);
    const goesOn = number <= exchanges.length && !last.at(-1)?.includes('⁂');
    if (section.text.startsWith('# ') && !goesOn) exchanges.push([section.text]);
    // Older files draw a rule under the prompt.
    else if (last.length === 1 && /^# .*$/.test(last[0] ?? '')) last[0] += `\n\n${section.text}`;
    else if (section.text) last.push(section.text);
  }
  return exchanges.map((pieces) => pieces.join('\n\n---\n\n'));
}

function readExchange(exchange: string): SourceMessage[] {
  const [heading = '', prompt = ''] = /^# (.*)/.exec(exchange) ?? [];
  const urls = new Map<string, string>();
  const said = linesOf(exchange.slice(heading.length)).filter(({ text, isCode }) => {
    const [, mark, target = ''] = (!isCode && FOOTNOTE.exec(text)) || [];
    if (mark && /^https?:/.test(target)) urls.set(mark, target.trim().replaceAll(' ', '%20'));
    return isCode || !(mark || END_MARK.test(text));
  });
  const linked = (line: Line): Line => ({
    ...line,
    text: line.text.replace(UNCITED, '').replace(/\[\^((?:\d+_)?(\d+))\]/g, (_citation, mark, number) => {
      const url = urls.get(mark);
      return url ? `[[${number}]](<${url}>)` : '';
    }),
  });
  return [
    { role: 'user', content: prompt.trim().replace(/\\([#$%&_])/g, '$1') },
    {
      role: 'assistant',
      content: textFrom(said.map((line) => (line.isCode ? line : linked(line)))),
      sources: [...new Set(urls.values())].map((url) => ({ url })),
    },
  ];
}
