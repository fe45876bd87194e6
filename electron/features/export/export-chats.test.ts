import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FILE_FORMATS } from '#shared/export';
import { nameOf } from '../../formats/writers/names';
import { editChat } from '../../store/library/save';
import { historyOf } from '../../store/test-support';
import { INDEX_PATH } from './dotaios-folder';
import { exportChats } from './export-chats';
import { exportingLibrary, filesIn } from './test-support';

test('any title gives a name that every system accepts', () => {
  const hard = fc.constantFrom(
    '../..',
    'CON',
    'nul.txt',
    '.hidden',
    '-rf',
    'a/b\\c:d',
    '面'.repeat(200),
    ' ',
    '\0',
    '\ud800',
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(hard, fc.string({ unit: 'binary' })), { maxLength: 3 }), (parts) => {
      const name = nameOf({ title: parts.join('') }, 1);
      expect(name).not.toMatch(/^$|^[. -]|[. ]$|[<>:"/\\|?*\p{Cc}\p{Cs}]|^(con|nul)(\.|$)/iu);
      expect(Buffer.byteLength(name)).toBeLessThan(200);
    }),
  );
  expect(nameOf({ title: 'Rye or spelt? 面包' }, 2)).toBe('Rye or spelt 面包 (2)');
});

test.each(FILE_FORMATS)('%s keeps namesakes apart and never overwrites', async (format) => {
  const { have, exporting, out } = await exportingLibrary();
  for (const reply of ['alpha', 'beta']) await have({ title: 'Same', history: historyOf('Hi', reply) });
  await exporting(format);
  const first = Object.keys(filesIn(out)).filter((path) => path !== INDEX_PATH);
  for (const path of first) writeFileSync(join(out, path), 'mine');
  expect(await exporting(format)).toMatchObject({ exported: 2, failed: [] });
  const files = filesIn(out);
  expect(first.map((path) => files[path])).toEqual(first.map(() => 'mine'));
  expect(Object.values(files).join()).toMatch(/alpha[\s\S]*beta|beta[\s\S]*alpha/);
});

test('a title that looks like a numbered copy gets a file of its own', async () => {
  const { have, exporting, out } = await exportingLibrary();
  for (const [number, title] of ['Same', 'Same', 'Same (2)'].entries())
    await have({ title, history: historyOf(`Hi ${number}`) });
  expect(await exporting('markdown')).toMatchObject({ exported: 3, failed: [] });
  expect(Object.keys(filesIn(out))).toHaveLength(3);
});

test('Markdown links its attachments, and closes what a stopped reply left open', async () => {
  const { have, exporting, out } = await exportingLibrary();
  const attachments = [{ name: 'a]b.gif', media_type: 'image/gif', bytes: 'GIF89a' }];
  const history = [
    { role: 'user', content: 'Look', attachments },
    ...historyOf('', '````js\nlet', 'Go on').slice(1),
  ];
  await have({ title: '<b>*Hi*\nthere', date: '2026-01-02T03:04', history });
  await exporting('markdown');
  const { 'b Hi there.md': text, ...others } = filesIn(out);
  expect(Object.values(others)).toEqual(['GIF89a']);
  expect(text.split('\n\n')).toEqual([
    String.raw`# \<b>\*Hi\* there`,
    'Backscroll · 2026-01-02 03:04',
    '## User',
    'Look',
    `![a\\]b.gif](${Object.keys(others)[0]})`,
    '## Assistant',
    '````js\nlet\n````',
    '## User',
    'Go on\n',
  ]);
});

test('in a page, text stays text wherever it came from, and nothing is fetched', async () => {
  const { have, exporting } = await exportingLibrary();
  const markup = `"></title></pre><script>go()</script><iframe src="https://example.com">`;
  const reply = `**bold** ${markup} ![p](https://example.com/p.png) [l](javascript:go()) $x^2$ $\\href{javascript:go()}{y}$ $\\text{<iframe>}\\oops{$\n\n\`\`\`html\n${markup}\n\`\`\``;
  const attachments = [{ name: markup, media_type: `image/svg+xml;${markup}`, bytes: '<svg/>' }];
  const { id } = await have({
    title: markup,
    project: markup,
    history: [
      {
        role: 'user',
        content: markup,
        attachments,
        images: [{ data: 'https://example.com/i.png', is_url: true }],
      },
      {
        role: 'assistant',
        content: reply,
        reasoning: markup,
        model: markup,
        sources: [{ url: 'javascript:go()' }],
      },
      { role: 'tool', content: markup, name: markup },
    ],
  });
  const page = readFileSync((await exporting('html', [id])).path, 'utf8');
  const tags = new Set();
  const addresses = [];
  new (await import('htmlparser2')).Parser({
    onopentag(name, { href, src }) {
      tags.add(name);
      if (href ?? src) addresses.push(`${name} ${href ?? src}`);
    },
  }).end(page);
  expect([...tags]).toEqual(expect.arrayContaining(['strong', 'math']));
  for (const name of ['script', 'iframe', 'img', 'link']) expect(tags).not.toContain(name);
  expect(
    addresses.filter((each) => !/^a (https:\/\/example\.com|data:application\/octet-stream)/.test(each)),
  ).toEqual([]);
});

test('DotAIOS’s index lists each session once, after its own rows, past a dead writer’s lock', async () => {
  const { have, exporting, write, out, library } = await exportingLibrary();
  const { id } = await have({
    title: 'Say "hi"',
    date: '2026-01-02T03:04:05Z',
    history: historyOf('Hi', 'Hello'),
  });
  const index = write(`out/${INDEX_PATH}`, '{"session_id":"theirs"}');
  write(`out/${INDEX_PATH}.lock`, '2147483647');
  await exporting('dotaios');
  await exporting('dotaios');
  const rows = () =>
    readFileSync(index, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const body = '**user**\n\nHi\n\n**assistant**\n\nHello\n';
  expect(rows()).toMatchObject([
    { session_id: 'theirs' },
    {
      session_id: id.slice(0, 8),
      turns: 2,
      path: `memory/sessions/2026-01-02/2026-01-02T03-04-05_backscroll_${id.slice(0, 6)}.md`,
      content_hash: createHash('sha256').update(body).digest('hex').slice(0, 16),
    },
  ]);
  expect(filesIn(out)[rows()[1].path]).toContain(`title: "Say \\"hi\\""\nschema: 1\n---\n\n${body}`);
  expect([`${INDEX_PATH}.lock`, 'aios.json'].map((path) => existsSync(join(out, path)))).toEqual([
    false,
    true,
  ]);

  await editChat(library, id, [{ type: 'prompt', message: { id: 'more', role: 'user', content: 'More' } }]);
  await exporting('dotaios');
  expect(rows().map(({ turns }) => turns)).toEqual([undefined, 2, 3]);
});

test('an unreadable file is reported, cancelling stops, and the library is no place to export to', async () => {
  const { have, exporting, write, library } = await exportingLibrary();
  for (const title of ['One', 'Two']) await have({ title, archived: true, history: historyOf('Hi') });
  write('library/chats/broken.json', '{');
  expect(await exporting('json')).toMatchObject({ exported: 2, failed: [{ source: 'chats/broken.json' }] });
  const stop = new AbortController();
  const options = { signal: stop.signal, onProgress: () => stop.abort() };
  expect(await exporting('json', undefined, options)).toMatchObject({ exported: 1, cancelled: true });
  await expect(
    exportChats(library, { format: 'json', out: join(library.root, 'chats/new') }),
  ).rejects.toThrow('outside the library');
});
