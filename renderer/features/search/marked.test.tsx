import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Marked } from '../../ui/Marked';

const drawn = (text, ...marks) => renderToStaticMarkup(<Marked text={text} marks={marks} />);

test('bold and heading signs go, and the marks stay on their words', () => {
  expect(drawn('## A **steel** kettle 🫖', [7, 21])).toBe('A <mark>steel kettle</mark> 🫖');
});

test('code is monospaced without its fences, and keeps what only looks like bold', () => {
  const text = 'Run `ls`:\n```py\n**a** b\n```\nDone';
  const html = renderToStaticMarkup(
    <Marked
      text={text}
      marks={[[22, 23]]}
      code={[
        [4, 8],
        [10, 27],
      ]}
    />,
  );
  expect(html.replace(/ class=".*?"/g, '')).toBe(
    'Run <code>ls</code>:\n<code>**a** <mark>b</mark></code>\nDone',
  );
});

test.each(['f(**args, **more)', '2**8 and 3**2', 'src/**/a/**', '# a comment', 'C## b'])(
  '%s stays',
  (code) => {
    expect(drawn(code)).toBe(code);
  },
);
