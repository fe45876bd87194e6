import { megabytes } from '#shared/attachment-limits';
import { coded } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import { isPage } from '../reading/html';
import { LARGEST_RECORD } from '../reading/limits';
import type { FileReader } from '../reading/reader';
import { textOf } from '../reading/text-stream';
import { localisedTime } from './localised-time';
import { type Activity, chatIdIn, GEMINI, readActivity } from './takeout';

const CARD_START = /(?=<div class=["']?outer-cell)/i;
/** Each product has a page of its own, so this many cards from others mean that it is not Gemini's. */
const MOST_STRANGERS = 200;
const CLOCK = /\p{Nd}[:.시] ?\p{Nd}{1,2}[:.분] ?\p{Nd}|\d{4}.*\d:\d\d/u;

export const takeoutHtml: FileReader = {
  // The first card comes after a style sheet that is longer than the head.
  recognises: ({ head }) => isPage(head) && /outer-cell|\.mdl-/.test(head),

  async *read(source) {
    const html = await import('htmlparser2');
    const log: Activity[] = [];
    let strangers = 0;
    for await (const card of cardsIn(textOf(source))) {
      const activity = readCard(card, html);
      if (activity) log.push(activity);
      else if (++strangers > MOST_STRANGERS && log.length === 0) break;
    }
    if (log.length === 0) throw coded('unrecognisedActivity');
    yield* readActivity(log, source);
    const undated = log.filter(({ time }) => !time).length;
    if (undated > 0)
      yield {
        source: source.path,
        reason: `${plural(undated, 'record')} came in with the file's date, since Backscroll could not read theirs. Takeout's JSON form has exact dates.`,
      };
  },
};

async function* cardsIn(text: AsyncIterable<string>): AsyncGenerator<string> {
  let card = '';
  // Held back, since a card's opening tag may straddle two chunks.
  let tail = '';
  for await (const chunk of text) {
    const pieces = ` ${tail}${chunk}`.split(CARD_START);
    pieces[0] = pieces[0]?.slice(1) ?? '';
    const last = pieces.pop() ?? '';
    for (const piece of pieces) {
      yield card + piece;
      card = '';
    }
    card += last.slice(0, -24);
    tail = last.slice(-24);
    if (card.length > LARGEST_RECORD) throw coded('recordTooLarge', { limit: megabytes(LARGEST_RECORD) });
  }
  yield card + tail;
}

function readCard(
  card: string,
  { parseDocument, DomUtils }: typeof import('htmlparser2'),
): Activity | undefined {
  const { findAll, getOuterHTML, isTag, textContent } = DomUtils;
  const page = parseDocument(card).children;
  const cells = (name: string) => findAll(({ attribs }) => attribs.class?.includes(name) ?? false, page);
  const [header] = cells('header-cell');
  const [body, ...others] = cells('content-cell');
  if (!body || (header && !GEMINI.test(textContent([header, ...others])))) return undefined;

  // Lines up to the date are the prompt and its files; what follows is the answer.
  const lines: (typeof page)[] = [[]];
  let answerStart = body.children.length;
  for (const [at, node] of body.children.entries()) {
    const name = isTag(node) ? node.name : '';
    const isBlock = /^(p|h\d|ul|ol|pre|table|div|blockquote|hr)$/.test(name);
    if (name === 'br') lines.push([]);
    else if (!isBlock) lines.at(-1)?.push(node);
    else {
      answerStart = at;
      break;
    }
  }
  const texts = lines.map((line) => textContent(line));
  // The last one, because a prompt may hold dates too.
  const dateAt = texts.findLastIndex(
    (text, at) => at > 0 && text.length < 70 && (CLOCK.test(text) || localisedTime(text)),
  );
  const end = dateAt < 0 ? lines.length : dateAt;
  const filesIn = (nodes: typeof page): string[] =>
    findAll(({ name }) => name === 'a' || name === 'img', nodes)
      .map(({ attribs }) => attribs.href ?? attribs.src ?? '')
      .filter((address) => address && !/^\w+:/.test(address));
  const firstFile = lines.slice(0, end).findIndex((line, at) => at > 0 && filesIn(line).length > 0);
  // The line above the files counts them.
  const prompt = texts
    .slice(0, firstFile < 0 ? end : Math.max(1, firstFile - 1))
    .filter((text) => !/^\s*(Attached \d+ files?|\d+ generated images?)\.?\s*$/.test(text));
  const unwrapped = lines.slice(end + 1).filter((line) => getOuterHTML(line).trim());
  const answer = body.children.slice(answerStart);
  return {
    title: prompt.join('\n').trim(),
    time: localisedTime(texts[dateAt] ?? ''),
    answerHtml: (
      unwrapped.map((line) => `<p>${getOuterHTML(line)}</p>`).join('') + getOuterHTML(answer)
    ).trim(),
    // An answer or a prompt may mention another chat, so the card's own cells come first.
    chat: chatIdIn(
      getOuterHTML([
        ...others,
        ...findAll((tag) => tag.name === 'a' && !/^(p|li|td)$/.test(parentName(tag)), page),
      ]),
    ),
    files: filesIn([...lines.slice(0, end).flat(), ...others]),
  };
}

const parentName = ({ parent }: { parent: object | null }): string =>
  parent && 'name' in parent ? String(parent.name) : '';
