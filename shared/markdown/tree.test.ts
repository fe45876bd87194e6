import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formulaIn } from './maths';
import { markdownTree } from './tree';

/** The tree in brief: ⟨inline⟩ and ⟦displayed⟧ maths, and other elements as tags. */
function brief(node) {
  if (node.type === 'text') return node.value === '\n' ? '' : node.value;
  const formula = node.type === 'element' && formulaIn(node);
  if (formula) return formula.isDisplay ? `⟦${formula.tex}⟧` : `⟨${formula.tex}⟩`;
  const inside = node.children.map(brief).join('');
  if (node.type === 'root' || node.tagName === 'p') return inside;
  return `${[node.tagName, node.properties.href, node.properties.src].filter(Boolean).join(' ')}{${inside}}`;
}
const read = (markdown) => brief(markdownTree(markdown));

test.each([
  ['So $a_1 * b_2$ and $c*d$.', 'So ⟨a_1 * b_2⟩ and ⟨c*d⟩.'],
  ['So \\(a_1\\) and \\( x \\).', 'So ⟨a_1⟩ and ⟨x⟩.'],
  ['Then $$x^2$$ or \\[y^2\\] too', 'Then ⟦x^2⟧ or ⟦y^2⟧ too'],
  ['The $n$th, $2x + 1$, $5$ and $ e^x $', 'The ⟨n⟩th, ⟨2x + 1⟩, ⟨5⟩ and ⟨e^x⟩'],
  ['It costs $5, so $x = \\$5$.', 'It costs $5, so ⟨x = \\$5⟩.'],
  ['其中$x$是变量', '其中⟨x⟩是变量'],
  ['Sum:\n\\[\na\n=\nb\n- c\n\\]\nDone', 'Sum:⟦a\n=\nb\n- c⟧Done'],
  ['$$\na \\\\[2pt]\n\n+ b\n$$', '⟦a \\\\[2pt]\n\n+ b⟧'],
  [
    '$$\\begin{cases}\n1\n\\end{cases}$$ where *x*\n\nNext',
    '⟦\\begin{cases}\n1\n\\end{cases}⟧where em{x}Next',
  ],
  ['1. One\n   \\[\n   x\n   \\]\n2. Two', 'ol{li{One⟦x⟧}li{Two}}'],
  ['> $$\n> x\n> $$\n\nOut', 'blockquote{⟦x⟧}Out'],
  ['> $$\n> x\nOut', 'blockquote{$$br{}x}Out'],
  ['$$\n\\frac{1', '$$br{}\\frac{1'],
  ['`$x$` and `\\(y\\)`', 'code{$x$} and code{\\(y\\)}'],
  ['Pay $5 or set `A=$`', 'Pay $5 or set code{A=$}'],
  ['```sh\n$$\n\\[x^2\\]\n$$\n```', 'pre{code{$$\n\\[x^2\\]\n$$\n}}'],
  ['See \\[1\\] and \\[the notes\\]', 'See [1] and [the notes]'],
  ['**$5** or **$10**', 'strong{$5} or strong{$10}'],
])('maths in %j', (markdown, expected) => expect(read(markdown)).toBe(expected));

test.each([
  'It is $5 and then $10.',
  'From $5-$10, or $5/$10, or $1,000–$2,000.',
  'Between 5$ and 10$, or 5 $ and 10 $ each.',
  'US$5 is about A$8, and $5 is written 5$ there.',
  'Set $HOME/$USER, $A_B and $C_D, or $PATH:$GOPATH.',
  'Cheap ($), fair ($$), fine ($$) and dear ($$$).',
  '$$ is the process id, and $? the status.',
  '价格是$5，折扣后是$4。',
  'About ~5 to ~10 of List<String> <b>raw</b> <script>alert(1)</script>',
])('%j stays as written', (markdown) => expect(read(markdown)).toBe(markdown));

test('bold that ends in Chinese or Japanese punctuation needs no space after it', () => {
  expect(read('**第一天：**浅草寺')).toBe('strong{第一天：}浅草寺');
  expect(read('これは**「重要」**です')).toBe('これはstrong{「重要」}です');
});

test('only web and mail addresses survive', () => {
  expect(read('[a](javascript:x) [b](https://b.test) [c](/image/1) ![d](file:///d.png) ![e](app://e)')).toBe(
    'a{a} a https://b.test{b} a{c} img{} img{}',
  );
});

test('footnotes stay in place, and a cell can break its line', () => {
  expect(read('A[^n]\n\n[^n]: Note')).toBe('Asup{n}sup{n} Note');
  expect(read('|a<br>b|\n|-|')).toBe('table{thead{tr{th{abr{}b}}}}');
});

test('no mixture of delimiters breaks the parser or loses a word', () => {
  const marks = ['$', '$$', '\\(', '\\)', '\\[', '\\]', '\\', '\n', '\n\n', ' ', '\t', '- ', '> ', '^', 'Q'];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...marks), { maxLength: 30, size: 'max' }), (parts) => {
      const markdown = parts.join('');
      expect(read(markdown).split('Q').length).toBe(markdown.split('Q').length);
    }),
    { seed: 1, numRuns: 1500 },
  );
});
