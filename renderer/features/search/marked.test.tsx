import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Marked } from '../../ui/Marked';

const drawn = (text, ...marks) => renderToStaticMarkup(<Marked text={text} marks={marks} />);

test('bold and heading signs go, and the marks stay on their words', () => {
  expect(drawn('## A **steel** kettle 🫖', [7, 21])).toBe('A <mark>steel kettle</mark> 🫖');
});

test.each(['f(**args, **more)', '2**8 and 3**2', 'src/**/a/**', '# a comment', 'C## b'])(
  '%s stays',
  (code) => {
    expect(drawn(code)).toBe(code);
  },
);
