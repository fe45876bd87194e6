import { posix } from 'node:path';
import { titleFrom } from '#shared/chat/title';
import { hashOf } from '../../system/hash';
import { redact } from '../../system/redaction/redact';
import { withoutThinking } from '../reading/parts';
import type { FileReader, Reading, Source } from '../reading/reader';
import { wholeText } from '../reading/text-stream';
import { toChat } from '../reading/to-chat';
import { type Line, linesOf, textFrom } from './fences';

const HEADER = /^#\saider\schat\sstarted\sat\s(\d{4}-\d\d-\d\d)[\sT](\d\d:\d\d:\d\d)/i;
const PROMPT = /^####(\s|$)/;

export const aider: FileReader = {
  recognises: ({ head, path }) =>
    linesOf(head)
      .filter(({ text }) => text.trim())
      .slice(0, /aider.*history/i.test(path) ? undefined : 4)
      .some(({ text, isCode }) => !isCode && HEADER.test(text)),

  async *read(source) {
    const runs: { started?: string; lines: Line[] }[] = [{ lines: [] }];
    for (const line of linesOf(await wholeText(source))) {
      const header = !line.isCode && HEADER.exec(line.text);
      if (header) runs.push({ started: `${header[1]}T${header[2]}`, lines: [] });
      else runs.at(-1)?.lines.push(line);
    }
    for (const { started, lines } of runs)
      if (started || lines.some(({ text }) => PROMPT.test(text))) yield await readRun(lines, source, started);
  },
};

async function readRun(lines: Line[], source: Source, started?: string): Promise<Reading> {
  // aider ends its own lines in two spaces, which tells them from a reply's headings and quotations.
  // An editor may have trimmed them.
  const isMarked = lines.some(({ text }) => PROMPT.test(text) && text.endsWith('  '));
  const turns: { role: 'user' | 'assistant'; lines: Line[]; model?: string }[] = [];
  let model: string | undefined;
  let lastWords = '';
  let outputEnd = -1;

  lines.forEach((line, at) => {
    const { text, isCode } = line;
    const turn = turns.at(-1);
    if (!isCode && at > outputEnd && /^>(\s|$)/.test(text))
      outputEnd = isMarked ? endOfOutput(lines, at) : at;
    if (at <= outputEnd) {
      model = /^> (?:Main model|Models?): (\S+)/.exec(text)?.[1] ?? model;
      lastWords = '';
    } else if (
      !isCode &&
      PROMPT.test(text) &&
      (isMarked ? text.endsWith('  ') : !isHeading(text, lastWords))
    ) {
      const typed = {
        text: text
          .slice(5)
          .trimEnd()
          .replace(/^<blank>$/, ''),
        isCode,
      };
      if (turn?.role === 'user' && PROMPT.test(lines[at - 1]?.text ?? '')) turn.lines.push(typed);
      else turns.push({ role: 'user', lines: [typed] });
      lastWords = '';
    } else if (turn) {
      lastWords = text.trim() || lastWords;
      if (turn.role === 'assistant') turn.lines.push(line);
      else if (text.trim()) turns.push({ role: 'assistant', lines: [line], model });
    }
  });

  const messages = turns.map(({ role, lines, model }) => ({
    role,
    model,
    content: role === 'user' ? textFrom(lines) : withoutThinking(textFrom(lines)),
  }));
  for (const message of messages) message.content = await redact(message.content);
  const said = messages.filter(({ content }) => content && !/^\/(?!ask |code |architect )/.test(content));
  const opening = messages[0]?.content ?? '';
  return toChat(
    {
      agent: 'aider',
      sourceId: started && `${started} ${hashOf(opening)}`,
      title: titleFrom(said[0]?.content ?? ''),
      date: started,
      project: /\/\.aider[^/]*$/.test(source.path) ? posix.basename(posix.dirname(source.path)) : undefined,
      // A run of nothing but commands, such as /exit, is not a conversation.
      messages: said.length > 0 ? messages : [],
    },
    source,
  );
}

/** Output of several lines has its marks only at the very start and end. With no end, it is a quotation. */
function endOfOutput(lines: Line[], start: number): number {
  const following = lines.slice(start, start + 50);
  const end = following.findIndex(({ text }) => text.endsWith('  ') || !text.trim());
  return following[end]?.text.trim() ? start + end : -1;
}

function isHeading(text: string, replyBefore: string): boolean {
  return replyBefore !== '' && (replyBefore.endsWith(':') || /^#### (\*\*|Step \d|\d+[.)])/.test(text));
}
