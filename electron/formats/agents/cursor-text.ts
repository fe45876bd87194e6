// Cursor's two forms in text: the transcripts of its earlier versions, and the Markdown of "Export Chat".

import { chunk } from 'es-toolkit';
import type { Loose } from '#shared/base/json';
import { headingIn, ruledSectionsOf, textReader } from '../text/sections';
import { slashedTime, timeInAnyLocale } from '../web/localised-time';
import { opensPrivately, sessionChat, type Utterance } from './session';

export const TEXT_OPENING = /^\s*user:\r?\n\s*<(?:user_query|timestamp|\w+_\w+)>/;

const SPEAKER = /(?:^|\n\n)(user|assistant):\n/;
const STEP = /^(?=\[(?:Thinking|Tool call|Tool result)\])/m;
const ARGUMENT = /^ {2}([\w-]+): ?/m;
/** Nothing marks the end of thinking, but the reply starts on the very next line, with no blank one between. */
const END_OF_THINKING = /(?<=[.!?`)。])\n(?![\s`|*>}-]|\d+\. |$)/;

/** As the lines that later versions write. */
export function recordsInText(text: string): Loose[] {
  const [, ...parts] = text.replace(/\r\n/g, '\n').trimStart().split(SPEAKER);
  return chunk(parts, 2).map(([role, said = '']) => ({
    role,
    message: { content: role === 'user' ? said.trim() : said.split(STEP).flatMap(blocksIn) },
  }));
}

function blocksIn(step: string, at: number, steps: string[]): Loose[] {
  const [opening = '', kind, name] = /^\[(Thinking|Tool call|Tool result)\] ?(.*)/.exec(step) ?? [];
  const rest = step.slice(opening.length);
  if (!kind) return [{ type: 'text', text: step }];
  if (kind === 'Tool result') return [];
  if (kind === 'Thinking') {
    const end = step.search(END_OF_THINKING);
    // A reply's last step has its answer, so there the doubt goes to the words.
    return [{ type: 'text', text: end >= 0 ? step.slice(end) : at === steps.length - 1 ? rest : '' }];
  }
  const [, ...fields] = rest.split(ARGUMENT);
  const input = chunk(fields, 2).map(([key, value]) => [key, value?.trimEnd()]);
  // A line of a long value may look like an argument, so the first of a name stands.
  return [{ type: 'tool_use', name, input: Object.fromEntries(input.toReversed()) }];
}

const EXPORTED = /^(?:# .*\n+)?_Exported on (.+) at (.+) from Cursor \([^)\n]*\)_$/m;
/** Only American English names these zones, and it puts the month first. */
const AMERICAN_ZONE = /\b(?:[ECMP]|AK|H)[SD]T$/;

export const cursorMarkdown = textReader(
  (head) => EXPORTED.exec(head.slice(0, 1000))?.index === 0,
  async function* (whole, source) {
    const { above, sections } = ruledSectionsOf(whole, /^\*\*(User|Cursor)\*\*$/);
    const said = sections.flatMap(({ marks: [, speaker], text }): Utterance[] => {
      const words = text.replace(/(^|\n)---$/, '').trimEnd();
      return words ? [{ role: speaker === 'User' ? 'user' : 'assistant', text: words }] : [];
    });
    const [, day, clock = ''] = EXPORTED.exec(above) ?? [];
    const time = `${day} ${clock}`;
    const date = AMERICAN_ZONE.test(clock) ? slashedTime(time, false) : timeInAnyLocale(time);
    const session = { title: headingIn(above), date, said, isPrivate: opensPrivately(said) };
    yield sessionChat('cursor', session, source);
  },
);
