import * as fc from 'fast-check';
import { toHtml } from 'hast-util-to-html';
import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, test, vi } from 'vitest';
import { markdownTree } from '#shared/markdown/tree';
import { blocksOf } from './blocks';
import { Markdown } from './Markdown';
import { piecesOf } from './pieces';
import { richText } from './rich-text';
import { ANSWERS } from './test-support';

vi.mock('../../state/api', () => ({}));

const draw = (text, isStreaming = false) =>
  renderToStaticMarkup(<Markdown text={text} isStreaming={isStreaming} />);
const html = (text) => toHtml(markdownTree(text)).replaceAll('\n', '');

function htmlInBlocks(text) {
  const { blocks, definitions } = blocksOf(text);
  const source = (block) =>
    block.kind === 'code'
      ? `~~~~~${block.language ?? ''}\n${block.text}\n~~~~~`
      : `${definitions}\n\n${block.text}`;
  return blocks.map((block) => html(source(block))).join('');
}

describe.each(Object.entries(ANSWERS))('the answer "%s"', (_name, answer) => {
  test('is drawn at every prefix, with no raw HTML or remote picture, and finished blocks stay', () => {
    const finished = blocksOf(answer).blocks;
    for (let length = 1; length <= answer.length; length++) {
      const prefix = answer.slice(0, length);
      expect(draw(prefix, true)).not.toMatch(/<b>|<string|<img|<p class="whitespace-pre-wrap"/i);
      const settled = blocksOf(prefix).blocks.slice(0, -2);
      expect(settled).toEqual(finished.slice(0, settled.length));
    }
  });

  test.each(['\n', '\r\n'])('means the same in blocks as whole, with lines ending in %j', (ending) => {
    expect(htmlInBlocks(answer.replaceAll('\n', ending)).replaceAll('\r', '')).toBe(html(answer));
  });
});

test('long lists keep their numbers, and long tables their heading', () => {
  const list = Array.from({ length: 400 }, (_, n) => `${n + 1}. Item number ${n + 1}`).join('\n');
  const starts = [...htmlInBlocks(list).matchAll(/<ol start="(\d+)"><li>Item number (\d+)/g)];
  expect(starts.length).toBeGreaterThan(2);
  for (const [, start, item] of starts) expect(start).toBe(item);

  const table = htmlInBlocks(`| Name |\n|---|\n${'| a long row |\n'.repeat(1000)}`);
  expect(table.match(/<td>/g)).toHaveLength(1000);
  expect(table.match(/<th>Name/g)).toHaveLength(3);
});

test('long code is lifted out of its list item, and the list goes on', () => {
  const { blocks } = blocksOf(
    `1. Run:\n    \`\`\`js\n${'    go();\n'.repeat(500)}    \`\`\`\n    Done.\n2. Rest`,
  );
  expect(blocks.map(({ kind, text }) => [kind, text.slice(0, 11)])).toEqual([
    ['prose', '1. Run:\n'],
    ['code', 'go();\ngo();'],
    ['prose', 'Done.\n'],
    ['prose', '2. Rest'],
  ]);
});

test.each(['word ', 'Line.\n', 'A paragraph.\n\n', '- item\n', '> ', '```\ncode\n', '$$\nx\n', '[', '😀'])(
  'a megabyte of %j draws only its start',
  (unit) => expect(draw(unit.repeat(1e6 / unit.length)).length).toBeLessThan(250_000),
);

test('pieces add up to their text, and growing it changes only the last', () => {
  const line = fc.constantFrom('\n', '\n\n', '"""', '😀'.repeat(900), 'word '.repeat(150), '/*', '*/');
  fc.assert(
    fc.property(fc.array(line, { maxLength: 40, size: 'max' }), fc.nat(), (parts, at) => {
      const whole = parts.join('');
      const pieces = piecesOf(whole);
      expect(pieces.map(({ text }) => text).join('')).toBe(whole);
      expect(pieces.every(({ text }) => text.isWellFormed())).toBe(true);
      const earlier = piecesOf(whole.slice(0, at % (whole.length + 1))).slice(0, -1);
      expect(pieces.slice(0, earlier.length)).toEqual(earlier);
    }),
    { seed: 1 },
  );
});

test('rich text carries its own borders, ticks and maths, and nothing that loads or runs', () => {
  const pasted = richText(Object.values(ANSWERS).join('\n\n'));
  for (const part of ['<td align="right" style="border: 1px', '☑ Measure', '<mfrac>', '&#x3C;b>raw'])
    expect(pasted).toContain(part);
  expect(pasted).toContain('<a href="https://example.test/chart.png">A chart</a>');
  expect(pasted).not.toMatch(/<img|<input|<b>/);
});

test('each block runs in the direction of most of its words', () => {
  const blocks = [
    'Here it is:',
    'React היא ספרייה לבניית ממשקים.',
    'The Arabic for peace is سلام.',
    '- مرحبا!',
  ];
  const directions = [...draw(blocks.join('\n\n')).matchAll(/dir="(\w+)"/g)].map(
    ([, direction]) => direction,
  );
  expect(directions).toEqual(['ltr', 'rtl', 'ltr', 'rtl']);
});
