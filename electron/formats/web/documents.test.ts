import { expect, test } from 'vitest';
import { imported } from '../../features/import/test-support';
import { chatgptNode as node } from '../test-support';

const call = (parent, body) =>
  node(parent, 'assistant', JSON.stringify(body), { recipient: 'canmore.update_textdoc' });
const edit = (parent, pattern, replacement, multiple) =>
  call(parent, { updates: [{ pattern, replacement, multiple }] });
const replies = ({ messages }) =>
  messages.filter(({ role }) => role === 'assistant').map(({ content }) => content);

async function canvasAfter(text, ...edits) {
  const mapping = { 0: call(null, { name: 'Menu', type: 'document', content: text }) };
  edits.forEach((each, at) => {
    mapping[`ask${at}`] = node(String(at), 'user', 'Change it');
    mapping[at + 1] = edit(`ask${at}`, ...each);
  });
  return replies((await imported({ id: 'c', mapping })).chat).slice(1);
}

test('canvas edits build on one another', async () => {
  expect(
    await canvasAfter(
      'Soup\nTea\nTea',
      ['Tea', '$& pie'],
      ['(So)up.', '\\1da '],
      ['e', 'E', true],
      ['.*', 'a\\1'],
      ['(?s).*', 'Once', true],
    ),
  ).toEqual([
    '**Menu**\n\nSoup\n$& pie\nTea',
    '**Menu**\n\nSoda $& pie\nTea',
    '**Menu**\n\nSoda $& piE\nTEa',
    '**Menu**\n\na\\1',
    '**Menu**\n\nOnce',
  ]);
});

test.each(['absent', '(?<=a)a', '(a+)+$'])(
  'after %s, which cannot be applied, no stale canvas is shown',
  async (pattern) => {
    expect(await canvasAfter(`${'a'.repeat(200)}!`, [pattern, 'x'], ['!', 'y'], ['.*', 'New'])).toEqual([
      '**Menu, edited**\n\n```\nx\n```',
      '**Menu, edited**\n\n```\ny\n```',
      '**Menu**\n\nNew',
    ]);
  },
);

test('an edit goes to the canvas that the tool names, as it stands on that branch', async () => {
  const answer = (parent, textdoc_id) =>
    node(parent, 'tool', 'Done', { metadata: { canvas: { textdoc_id } } });
  const { chat } = await imported({
    id: 'c',
    mapping: {
      a: call(null, { name: 'First', content: 'red hat' }),
      b: answer('a', '1'),
      c: call('b', { name: 'Second', content: 'red hat, too' }),
      d: answer('c', '2'),
      ask: node('d', 'user', 'Change the first'),
      e: edit('ask', 'red', 'blue'),
      f: answer('e', '1'),
      g: edit('ask', 'hat', 'cap'),
      h: answer('g', '1'),
    },
  });
  expect(replies(chat).slice(1).sort()).toEqual(['**First**\n\nblue hat', '**First**\n\nred cap']);
});

test('an artifact is shown once in a reply, with its edits', async () => {
  const reply = (...inputs) => ({
    sender: 'assistant',
    content: inputs.map(([name, input]) => ({ type: 'tool_use', name, input })),
  });
  const change = (old_str, new_str) => ['artifacts', { id: 'a', command: 'update', old_str, new_str }];
  const { chat } = await imported({
    uuid: 'c',
    chat_messages: [
      reply(['artifacts', { id: 'a', title: 'Sum', language: 'js', content: 'one + two;' }]),
      reply(change('one', '$&'), change(';', '')),
      reply(change('absent', 'lost')),
      reply(change('two', '2')),
      reply(
        ['create_file', { path: '/o/b.md', file_text: 'b c' }],
        ['str_replace', { path: '/o/b.md', old_str: 'b', new_str: 'B' }],
      ),
      reply(
        ['bash_tool', { command: 'sed -i s/B/D/ b.md' }],
        ['str_replace', { path: '/o/b.md', old_str: 'c', new_str: 'C' }],
      ),
    ],
  });
  expect(replies(chat).slice(1)).toEqual([
    '**Sum**\n\n```js\n$& + two\n```',
    '**Sum, edited**\n\n```\nlost\n```',
    '**Sum**\n\n```js\n$& + 2\n```',
    '**b.md**\n\nB c',
    '**b.md, edited**\n\n```\nC\n```',
  ]);
});
