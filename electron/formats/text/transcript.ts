import { coded } from '#shared/base/errors';
import { isPage, markdownFrom } from '../reading/html';
import type { Reading, Source, SourceChat, SourceMessage } from '../reading/reader';
import { wholeText } from '../reading/text-stream';
import { toChat } from '../reading/to-chat';
import { headerOf, siteOf, withoutExporterLines } from './exporters';
import { type Line, linesOf, textFrom } from './fences';
import { isPageTop, withLabelsApart, withoutChrome } from './page-chrome';
import { frontMatterOf } from './sections';
import { type Label, speakersIn } from './speakers';

const PROSE_FILE = /(\.(md|markdown|txt|text)|\/[^./]+)$/i;
const PROJECT_FILE = /\/(readme|changelog|contributing|license|agents|claude|gemini|skill)(\.[\w.-]+)?$/i;
const SITES = ['chatgpt', 'claude', 'gemini'];
/** More lines than this above the first speaker are a document's own, not a title and a few facts. */
const LONGEST_HEADER = 8;

/** Text or Markdown. What the user chose is never refused; what is merely in a folder must show speakers. */
export async function readText(source: Source): Promise<Reading> {
  const { isChosen, path, head } = source;
  const noSpeakers = coded('unrecognisedText');
  if (!isChosen && (!PROSE_FILE.test(path) || PROJECT_FILE.test(path) || !transcriptIn(head)))
    throw noSpeakers;
  const text = await wholeText(source);
  const isHtml = /\.html?$/i.test(path) && isPage(head);
  const transcript = transcriptIn(isHtml ? await markdownFrom(text) : text, isChosen);
  if (transcript) return toChat(transcript, source);
  if (isHtml) throw coded('unrecognisedPage');
  if (!isChosen) throw noSpeakers;
  const lines = linesOf(text);
  return toChat(
    {
      agent: 'text',
      title: titleIn(lines.slice(0, 5)),
      messages: [{ role: 'user', content: textFrom(lines) }],
    },
    source,
  );
}

function transcriptIn(text: string, isChosen = false): SourceChat | undefined {
  const { body, field } = frontMatterOf(text);
  const lines = linesOf(withLabelsApart(body));
  const header = headerOf(lines);
  const labels = speakersIn(lines.slice(header.length));
  if (!labels) return undefined;

  const above: Line[] = [];
  const turns: { label: Label; lines: Line[] }[] = [];
  lines.forEach((line, at) => {
    const label = labels[at - header.length];
    if (label) turns.push({ label, lines: [] });
    else (turns.at(-1)?.lines ?? above).push(line);
  });
  const isCopied = turns.some(({ label }) => label.style === 'page');
  const isHeader =
    header.isSigned ||
    (above.filter(({ text }) => text.trim()).length <= LONGEST_HEADER &&
      above.every(({ text }) => text.length < 200));
  // A document that quotes a dialogue, or a list of questions and answers.
  if (!isCopied && !isHeader) return undefined;
  if (!isChosen && (/^Q/i.test(turns[0]?.label.name ?? '') || !(isHeader || above.some(isPageTop))))
    return undefined;

  const bot = turns.find(({ label }) => label.role === 'assistant')?.label.name.toLowerCase();
  const agent =
    SITES.find((site) => bot?.includes(site)) ??
    header.agent ??
    siteOf(field('source') ?? field('url')) ??
    'text';
  const messages = turns.map(({ label, lines }): SourceMessage => {
    const { role, rest } = label;
    const said = isCopied
      ? withoutChrome(lines, rest, role, agent)
      : [{ text: rest, isCode: false }, ...lines];
    // Exporters draw a rule between turns.
    return {
      role,
      content: textFrom(said)
        .replace(/\n\n(-{3,}|\* \* \*)$/, '')
        .trimEnd(),
      hidden: role === 'system',
    };
  });

  return {
    agent,
    title: field('title') ?? titleIn(above),
    date: field('create_time') ?? field('date') ?? header.date,
    messages: [
      ...unlabelledOpening(above.slice(header.length), agent, messages[0]?.role),
      ...withoutExporterLines(messages, header),
    ],
  };
}

/** A selection often starts inside a message, below its label. */
function unlabelledOpening(above: Line[], agent: string, firstRole?: string): SourceMessage[] {
  const top = above.findLastIndex(isPageTop);
  const lines = above.slice(top + 1).filter(({ text }, at) => at > 0 || !text.startsWith('# '));
  if (firstRole === 'assistant')
    return [{ role: 'user', content: textFrom(withoutChrome(lines, '', 'user', agent)) }];
  // A sidebar's titles are short.
  const isReply = top < 0 && lines.some(({ text }) => text.length >= 200);
  return isReply
    ? [{ role: 'assistant', content: textFrom(withoutChrome(lines, '', 'assistant', agent)) }]
    : [];
}

function titleIn(lines: Line[]): string | undefined {
  return /^# (.{1,200})$/.exec(lines.find(({ text }) => text.trim())?.text ?? '')?.[1];
}
