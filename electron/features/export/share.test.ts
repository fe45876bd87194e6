import { readFileSync } from 'node:fs';
import mammoth from 'mammoth';
import { expect, test } from 'vitest';
import { excerptFrom } from '#shared/chat/excerpts';
import { organiseChats } from '../../store/library/organise';
import { editByHand, historyOf } from '../../store/test-support';
import { exchangesToShare, previewShare, saveShare } from './share';
import { exportingLibrary } from './test-support';

const KEY = `sk-ant-api03-${'Zq8xT2mB'.repeat(11)}AbCdeAA`;
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

async function sharing(file) {
  const scratch = await exportingLibrary();
  const { library, have, out } = scratch;
  const other = await have({ title: 'Other', history: historyOf('q') });
  const { id } = await have(typeof file === 'function' ? file(other.id) : file);
  const all = (await exchangesToShare(library, id)).map((each) => each.id);
  const partOf = ({ from = 0, include = [] }) => ({ chat: id, exchanges: all.slice(from), include });
  const preview = (choices = {}) => previewShare(library, partOf(choices));
  async function save(format, choices = {}, version?) {
    const request = {
      part: partOf(choices),
      format,
      out,
      version: version ?? (await preview(choices)).version,
    };
    const { path } = await saveShare(library, request);
    return format === 'word' ? (await mammoth.convertToHtml({ path })).value : readFileSync(path, 'utf8');
  }
  return { ...scratch, id, other: other.id, preview, save };
}

const everything = (other) => ({
  title: 'UNTICKED question',
  project: 'PROJECT',
  history: [
    { role: 'system', content: 'SYSTEM' },
    ...historyOf('UNTICKED question', 'UNTICKED answer'),
    {
      role: 'user',
      content: `Why does ${KEY} fail?`,
      attachments: [
        { name: 'env.txt', media_type: 'text/plain', text: 'DOCUMENT', bytes: 'DOCUMENT' },
        excerptFrom({
          id: other,
          title: 'QUOTED title',
          date: '2027-01-01T00:00:00Z',
          text: 'QUOTED passage',
        }),
      ],
    },
    {
      role: 'assistant',
      content: 'Let me look.',
      reasoning: `REASONING about ${KEY}`,
      tool_calls: [{ id: 'c', name: 'read', arguments: `{"TOOLS":"${KEY}"}` }],
      actions: [{ id: 'a', at: 0, kind: 'run', target: 'TOOLS action' }],
    },
    {
      role: 'tool',
      name: 'read',
      content: 'TOOLS result',
      sources: [{ url: 'https://tools.example/TOOLS' }],
    },
    { role: 'tool', name: 'read_past_chat', content: `{"id":"${other}","title":"QUOTED result"}` },
    { role: 'assistant', content: 'It has expired.' },
  ],
});

const MARKS = ['UNTICKED', 'PROJECT', 'SYSTEM', 'DOCUMENT', 'REASONING', 'TOOLS', 'QUOTED', 'Zq8xT2mB'];
const marksIn = (text) => MARKS.filter((mark) => text.includes(mark));

test.each(['markdown', 'html', 'word'])('%s holds the ticked words and nothing else', async (format) => {
  const { save } = await sharing(everything);
  const text = await save(format, { from: 1 });
  expect(text).toMatch(/Why does \\?\[redacted\\?\] fail\?.*env\.txt.*Let me look\..*It has expired\./s);
  expect(marksIn(text)).toEqual([]);
  expect(text).not.toContain(Buffer.from('DOCUMENT').toString('base64'));
});

test('each extra brings itself alone, and a private chat’s text never comes', async () => {
  const { library, other, preview } = await sharing(everything);
  const marksWith = async (...include) => marksIn((await preview({ from: 1, include })).markdown);
  expect(await marksWith('reasoning')).toEqual(['REASONING']);
  expect(await marksWith('tools')).toEqual(['TOOLS']);
  expect((await preview({ include: ['tools'] })).markdown).toContain('TOOLS action');
  expect(await marksWith('quoted')).toEqual(['QUOTED']);
  expect(await marksWith('secrets')).toEqual(['Zq8xT2mB']);
  expect(await preview()).toMatchObject({ redacted: true, markdown: expect.stringMatching(/^# UNTICKED/) });
  await organiseChats(library, [{ ids: [other], change: { mark: 'private', on: true } }]);
  expect(await marksWith('quoted', 'tools')).toEqual(['TOOLS']);
});

test('what has changed since the preview is not saved, and neither is nothing', async () => {
  const scratch = await sharing({ history: historyOf('q', 'a') });
  const { version } = await scratch.preview();
  await editByHand(scratch, scratch.id, (file) =>
    file.history.push({ role: 'assistant', content: 'unseen' }),
  );
  await expect(scratch.save('html', {}, version)).rejects.toMatchObject({ code: 'shareOutdated' });
  await expect(scratch.preview({ from: 1 })).rejects.toMatchObject({ code: 'shareEmpty' });
});

test('a Word reader finds the headings, lists, table, link, code and picture', async () => {
  const reply = [
    '# Plan\n\n**Bold** and *soft*, [a link](https://example.com/?a=1&b=2), $x^2$ and <b>text</b>.',
    '1. One\n   - Inner\n2. Two',
    '| A | B |\n|---|---|\n| 数 | `c` |',
    '```js\nif (a < b) {\n  \u001b[0mgo();\n}\n```',
  ].join('\n\n');
  const images = [{ data: PIXEL, media_type: 'image/png' }];
  const { save } = await sharing({
    title: 'R & D',
    history: [
      { role: 'user', content: '*as typed*\nnext', images },
      { role: 'assistant', content: reply },
    ],
  });
  const html = await save('word');
  for (const part of [
    'R &amp; D',
    '<h1>User</h1><p>*as typed*<br />next</p>',
    `base64,${PIXEL}`,
    '<h2>Plan</h2><p><strong>Bold</strong> and <em>soft</em>, <a href="https://example.com/?a=1&amp;b=2">a link</a>, x^2 and &lt;b&gt;text&lt;/b&gt;.</p>',
    '<ol><li>One<ul><li>Inner</li></ul></li><li>Two</li></ol>',
    '<td><p>数</p></td><td><p>c</p></td>',
    'if (a &lt; b) {<br />  [0mgo();<br />}',
  ])
    expect(html).toContain(part);
});
