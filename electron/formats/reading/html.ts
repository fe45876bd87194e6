import { once } from 'es-toolkit';
import type TurndownService from 'turndown';
import { fenced } from './parts';

interface Element {
  textContent: string | null;
  querySelector(selector: string): { className: string; textContent: string | null } | null;
}

const converter = once(async (): Promise<TurndownService> => {
  const { default: Turndown } = await import('turndown');
  const service = new Turndown({ headingStyle: 'atx', bulletListMarker: '-', emDelimiter: '*', hr: '---' });
  // Replies hold TeX and identifiers, which escaping would spoil for both rendering and search.
  service.escape = (text) => text;
  return service
    .remove(['script', 'style', 'title', 'button', 'nav'])
    .addRule('code', {
      filter: 'pre',
      replacement(_content, pre: Element) {
        const code = pre.querySelector('code');
        const language = /language-(\S+)/.exec(code?.className ?? '')?.[1];
        return `\n\n${fenced((code ?? pre).textContent ?? '', language)}\n\n`;
      },
    })
    .addRule('cell', {
      filter: ['th', 'td'],
      replacement: (content) => ` ${content.trim().replaceAll('|', '\\|').replaceAll('\n', ' ')} |`,
    })
    .addRule('row', { filter: 'tr', replacement: (content) => `|${content}\n` })
    .addRule('rows', { filter: ['thead', 'tbody', 'tfoot'], replacement: (content) => content })
    .addRule('table', {
      filter: 'table',
      replacement(content) {
        const [header = '', ...rows] = content.trim().split(/\n+/);
        const rule = `|${' --- |'.repeat(header.match(/ \|/g)?.length ?? 1)}`;
        return `\n\n${[header, rule, ...rows].join('\n')}\n\n`;
      },
    });
});

export async function markdownFrom(html: string): Promise<string> {
  return (await converter()).turndown(html);
}

export const isPage = (head: string): boolean =>
  /^\s*<(!doctype html|html|head|body|div|meta|!--)/i.test(head);
