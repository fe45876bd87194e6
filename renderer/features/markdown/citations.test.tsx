import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Citable } from './citations';
import { Prose } from './Prose';

const citable = { numbers: [1, 2, 3], Citation: ({ number }) => `(${number})` };

test.each([
  ['Kafka [1], then **NATS[2][3]**.', 'Kafka (1), then NATS(2)(3).'],
  ['Both [1, 3] and [1-3], 也是【2】[^1]', 'Both (1)(3) and (1)(2)(3), 也是(2)(1)'],
  ['Made up [7], half [2, 9], bytes [0-255]', 'Made up [7], half (2)[9], bytes [0-255]'],
  ['`list[1]` and [[1]](https://example.com)', 'list[1] and [1]'],
])('only a passage that was sent is drawn as a citation: %s', (text, drawn) => {
  const html = renderToStaticMarkup(
    <Citable value={citable}>
      <Prose text={text} />
    </Citable>,
  );
  expect(html.replace(/<[^>]*>/g, '')).toBe(drawn);
});
