import { expect, test } from 'vitest';
import { imported, saidIn } from '../../features/import/test-support';
import { PNG, zipOf } from '../test-support';
import { LOCALES, localisedTime } from './localised-time';

const record = (title, minute, html = '', more = {}) => ({
  header: 'Gemini Apps',
  title,
  time: `2026-05-04T10:0${minute}:00.250Z`,
  safeHtmlItem: html ? [{ html }] : undefined,
  ...more,
});
const card = (body, caption = '', header = 'Gemini Apps') =>
  `<div class="outer-cell mdl-cell"><div class="header-cell"><p>${header}<br></p></div><div class="content-cell">${body}</div><div class="content-cell caption">${caption}</div></div>`;
const page = (...cards) =>
  `<html><style>${'.mdl-x{top:0}'.repeat(30_000)}</style><body>${cards.join('')}</body></html>`;
const LINK = 'https://gemini.google.com/app/abc123';

test('Takeout’s two forms give the same chats, joined only by their link', async () => {
  const table = '<table><tr><th>Fern</th></tr><tr><td>a_b &amp; c</td></tr></table><script>no()</script>';
  const { all, importing } = await imported([
    record('Gave feedback: Good', 4),
    record('Prompted Alone', 3),
    record('Prompted More?', 2, table, { titleUrl: LINK }),
    record('Searched for ferns', 1, '', { header: 'Search' }),
    record('Prompted A fern\nfor shade?', 0, '<p><b>Hart’s</b> tongue</p>', { titleUrl: LINK }),
  ]);
  expect(all.map(saidIn)).toEqual([
    ['user: Alone'],
    [
      'user: A fern\nfor shade?',
      'assistant: **Hart’s** tongue',
      'user: More?',
      'assistant: | Fern |\n| --- |\n| a_b & c |',
    ],
  ]);
  const link = `<a href="${LINK}">Chat</a>`;
  const html = page(
    card('Used Gemini Apps<br>May 4, 2026, 6:04:00\u202fAM EDT<br>'),
    card('Prompted&nbsp;Alone<br>May 4, 2026, 6:03:00\u202fAM EDT<br>'),
    card(`Prompted&nbsp;More?<br>May 4, 2026, 6:02:00\u202fAM EDT<br>${table}`, link),
    card('Searched for ferns<br>May 4, 2026, 6:01:00 AM EDT', '', 'Search'),
    card(
      'Prompted&nbsp;A fern<br>for shade?<br>May 4, 2026, 6:00:00 AM EDT<br><p><b>Hart’s</b> tongue</p>',
      link,
    ),
  );
  expect(await importing(html, 'MyActivity.html')).toMatchObject({
    added: 0,
    updated: 0,
    unchanged: 2,
    failed: [],
  });
});

test('an unknown language’s prefix is learned, and files and canvases are kept', async () => {
  const { all } = await imported(
    zipOf({
      'Takeout/Moje aktivita/a.html': page(
        card('Zadán prompt:&nbsp;Bez odpovědi<br>4. 5. 2026 12:02:00 GMT+2<br>'),
        card(
          'Zadán prompt:&nbsp;Co to je?<br>Přiložen 1 soubor.<br>- <a href="k%20a.png">k a.png</a><br>4. 5. 2026 12:01:00 GMT+2<br><p>Kapradí.</p>',
        ),
      ),
      'Takeout/Moje aktivita/k a.png': PNG,
      'b.json': [record('Created Gemini Canvas titled Plan', 0, '', { subtitles: [{ name: 'Dig.' }] })],
    }),
  );
  expect(all.map(saidIn)).toEqual([
    ['user: Bez odpovědi'],
    ['user: Co to je?', 'assistant: Kapradí.'],
    ['assistant: **Plan**\n\nDig.'],
  ]);
  expect(all[1].messages[0].attachments).toEqual([
    { name: 'k a.png', media_type: 'image/png', file: expect.any(String) },
  ]);
});

test.each([
  'Mar 4, 2026, 12:05:06\u202fPM EST',
  '4 Mar 2026, 22:35:06 GMT+05:30',
  '04.03.2026, 18:05:06 MEZ',
  '4 mars 2026, 18:05:06 CET',
  '4 de mar. de 2026, 14:05:06 BRT',
  '4 мар. 2026 г., 20:05:06 MSK',
  '2026/03/05 2:05:06 JST',
  '2026. 3. 5. 오전 2시 5분 6초 KST',
  '2026年3月5日 GMT+8 01:05:06',
  '2026年3月4日 下午5:05:06 UTC',
  '2026-03-04T17:05:06.000Z',
])('%s is read', (text) => expect(localisedTime(text)).toBe('2026-03-04T17:05:06.000Z'));

test.each(LOCALES)('a date is read as %s writes it, in every month and at any hour', (locale) => {
  for (const timeZone of ['Asia/Bangkok', 'Asia/Kathmandu', 'UTC']) {
    const calendar = locale === 'fa' ? 'gregory' : undefined;
    const format = new Intl.DateTimeFormat(locale, {
      dateStyle: 'medium',
      timeStyle: 'long',
      timeZone,
      calendar,
    });
    for (let month = 0; month < 12; month++) {
      const time = new Date(Date.UTC(2026, month, 5 + month, month * 2, 12, 30));
      expect(localisedTime(format.format(time)), format.format(time)).toBe(time.toISOString());
    }
  }
});

test('a number too long for a year is no date', () =>
  expect(localisedTime('Mar 4, 20269999, 12:05:06 PM')).toBeUndefined());

test('AI Studio: chunks join into turns, without thoughts or the unsent draft', async () => {
  const chunks = [
    { role: 'user', inlineImage: { mimeType: 'image/png', data: PNG.toString('base64') } },
    { role: 'user', driveDocument: { id: 'x' } },
    { role: 'user', text: 'Sum?' },
    { role: 'model', isThought: true, text: 'Hmm' },
    { role: 'model', executableCode: { language: 'PYTHON', code: 'print(3)' } },
    { role: 'model', text: 'Three.', parts: [{ text: 'Thr' }, { text: 'ee.' }] },
  ];
  const { chat, said } = await imported(
    {
      runSettings: { model: 'models/gem' },
      chunkedPrompt: { chunks, pendingInputs: [{ role: 'user', text: 'Draft' }] },
    },
    'Sums v1.2',
  );
  expect(said).toEqual(['user: Sum?', 'assistant: ```python\nprint(3)\n```\n\nThree.']);
  expect(chat).toMatchObject({
    title: 'Sums v1.2',
    messages: [{ attachments: [{ file: expect.any(String) }, {}] }, { model: 'gem' }],
  });
});
