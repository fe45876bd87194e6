import type { Element } from 'hast';
import { toHtml } from 'hast-util-to-html';
import { h } from 'hastscript';
import type { Chat, Message } from '#shared/chat/schema';
import { markdownNodes } from './html-markdown';
import { titled } from './names';
import style from './page.css?raw';
import {
  byline,
  dataUrl,
  filesOf,
  isPicture,
  isWebAddress,
  type MessageFile,
  messagesOf,
  SPEAKERS,
  shownTime,
} from './parts';
import { type ReadAttachment, singleFile } from './writer';

/** The page holds no script and no outside address to load. This is a second lock on the same door. */
const CONTENT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'";

/** The only ready-made markup in a tree is that of KaTeX. */
const WITH_MATHS = { allowDangerousHtml: true };

export const html = singleFile(titled('html'), pageOf);

/** Built as a tree and serialised by the library, so no text is ever joined to markup. */
export function pageOf(chat: Chat, read: ReadAttachment): string {
  const head = h('head', [
    h('meta', { charset: 'utf-8' }),
    h('meta', { httpEquiv: 'Content-Security-Policy', content: CONTENT_POLICY }),
    h('meta', { httpEquiv: 'x-dns-prefetch-control', content: 'off' }),
    h('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    h('title', chat.title),
    h('style', style),
  ]);
  const header = h('header', h('h1', { dir: 'auto' }, chat.title), h('p.note', byline(chat)));
  // One message's tree at a time, so a long chat costs little more memory than its text.
  const articles = messagesOf(chat).map((message) => toHtml(article(message, read), WITH_MATHS));
  const body = [toHtml(header), ...articles].join('\n');
  return `<!doctype html>\n<html lang="en">${toHtml(head)}<body><main>\n${body}\n</main></body></html>\n`;
}

function article(message: Message, read: ReadAttachment): Element {
  const { role, content, reasoning, model, time, status, tool_calls = [], sources = [] } = message;
  const notes = [model, time && shownTime(time), status].filter(Boolean).join(' · ');
  const links = sources.filter(({ url }) => isWebAddress(url));
  return h('article', { className: role }, [
    h('h2.speaker', SPEAKERS[role], notes ? h('span.note', ` ${notes}`) : null),
    reasoning ? folded('Reasoning', reasoning) : null,
    content ? textOf(message) : null,
    ...tool_calls.map((call) => folded(`Called ${call.name}`, call.arguments)),
    ...filesOf(message, read).map(fileOf),
    links.length > 0
      ? h(
          'ol.note',
          links.map(({ url, title }) => h('li', h('a', { href: url, rel: 'noreferrer' }, title || url))),
        )
      : null,
  ]);
}

function textOf({ role, content, name }: Message): Element {
  if (role === 'tool') return folded(name ? `Result of ${name}` : 'Result', content);
  if (role === 'user') return h('div.typed', { dir: 'auto' }, content);
  return h('div', { dir: 'auto' }, markdownNodes(content));
}

function folded(label: string, text: string): Element {
  return h('details', h('summary.note', label), h('pre', text));
}

function fileOf(file: MessageFile): Element {
  const { name, bytes, mediaType } = file;
  if (!bytes) return h('p.note', `Attached: ${name}`);
  if (isPicture(file)) return h('img', { src: dataUrl(mediaType, bytes), alt: name });
  // Whatever its type claims to be, it is only ever saved, not opened.
  const href = dataUrl('application/octet-stream', bytes);
  return h('p.note', 'Attached: ', h('a', { href, download: name }, name));
}
