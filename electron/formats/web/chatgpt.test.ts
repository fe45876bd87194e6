import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { imported } from '../../features/import/test-support';
import { attachmentPath } from '../../store/library/attachments';
import { scratchLibrary } from '../../store/test-support';
import { chatgptConversation, chatgptNode as node, PNG, zipOf } from '../test-support';

async function read(mapping, current_node) {
  const { importing, chats } = await scratchLibrary();
  await importing({ id: 'c', mapping, current_node, default_model_slug: 'fallback' });
  const [chat] = await chats();
  return { chat, said: activePath(chat).map(({ content }) => content) };
}

test('hidden and tool messages are left out, and the tree closes over them', async () => {
  const { chat, said } = await read(
    {
      custom: node(null, 'user', '', {
        content: { content_type: 'user_editable_context', user_profile: 'Secret' },
      }),
      ask: node('custom', 'user', 'Weather?'),
      call: node('ask', 'assistant', 'search()', { recipient: 'web.run' }),
      result: node('call', 'tool', 'Raw page'),
      answer: node('result', 'assistant', 'Rain.'),
    },
    'answer',
  );
  expect([said, chat.title, chat.messages[1].model]).toEqual([['Weather?', 'Rain.'], 'Weather?', 'fallback']);
});

test('branches are kept, and without a current node the newest is shown', async () => {
  const { chat, said } = await read(
    {
      newer: node('ask', 'assistant', 'Second try', { create_time: 20 }),
      older: node('ask', 'assistant', 'First try', { create_time: 10 }),
      ask: node('missing', 'user', 'Joke?'),
    },
    'dangling',
  );
  expect([said, chat.messages.length]).toEqual([['Joke?', 'Second try'], 3]);
});

test('voice is read, and citation markers go without taking words with them', async () => {
  const spoken = {
    content_type: 'multimodal_text',
    parts: [{ content_type: 'audio_transcription', text: 'Where?' }],
  };
  const text =
    'In \ue200entity\ue202["city","Porto",0]\ue201, \ue203by the river\ue204.\ue200cite\ue202turn0search1\ue201【3†source】';
  const metadata = {
    content_references: [{ matched_text: ' ', items: [{ url: 'https://example.com', title: 'Guide' }] }],
  };
  const { chat, said } = await read(
    { a: node(null, 'user', '', { content: spoken }), b: node('a', 'assistant', text, { metadata }) },
    'b',
  );
  expect(said).toEqual(['Where?', 'In Porto, by the river.']);
  expect(chat.messages[1].sources).toEqual([{ url: 'https://example.com', title: 'Guide' }]);
});

test.each([
  ['genui', { math_block_widget_v3: { content: 'a^{2} \\ge 0' } }, '$$\na^{2} \\ge 0\n$$'],
  ['genui', { timer: { label: 'Eggs', minutes: 6, id: 'x1' } }, '**Eggs** · minutes: 6'],
  ['genui', 'stored', '$$\ny = x\n$$'],
  [
    'products',
    {
      selections: [
        ['turn0product1', 'Saw'],
        ['turn0product2', 'Awl'],
      ],
      tags: ['Best'],
    },
    '- Saw: Best\n- Awl',
  ],
  ['product', ['turn0product1', 'Saw', { render_as: 'hero' }], 'Saw'],
  ['forecast', 'turn0forecast0', 'Rain by noon'],
  ['finance', 'turn0finance0', '*[A widget that is not in the export]*'],
  ['image_group', { query: ['ferns'] }, '*[Pictures that are not in the export]*'],
  ['filecite', 'turn0file0', ''],
])('a %s marker becomes what it showed: %j', async (kind, data, shown) => {
  const marker = (name, payload) =>
    `\ue200${name}\ue202${typeof payload === 'string' ? payload : JSON.stringify(payload)}\ue201`;
  const content_references = [
    { matched_text: marker('genui', 'stored'), data: { widget_type: 'math_block', content: 'y = x' } },
    { matched_text: marker('forecast', 'turn0forecast0'), alt: 'Rain by noon' },
  ];
  const reply = node(null, 'assistant', `See:\n${marker(kind, data)}`, { metadata: { content_references } });
  expect((await read({ a: reply }, 'a')).said).toEqual([`See:\n${shown}`]);
});

test('a continued reply is one message, but two continuations stay branches', async () => {
  const cut = { metadata: { finish_details: { type: 'max_tokens' } } };
  const start = { a: node(null, 'user', 'Count'), b: node('a', 'assistant', 'One, tw', cut) };
  const continued = { ...start, c: node('b', 'assistant', 'o.'), d: node('c', 'user', 'Thanks') };
  expect((await read(continued, 'd')).said).toEqual(['Count', 'One, two.', 'Thanks']);
  const forked = await read({ ...continued, e: node('b', 'assistant', 'elve.') }, 'e');
  expect(forked.said).toEqual(['Count', 'One, tw', 'elve.']);
});

test('a canvas is shown with its edits, and a sandbox link becomes words', async () => {
  const call = (parent, tool, body) =>
    node(parent, 'assistant', JSON.stringify(body), { recipient: `canmore.${tool}_textdoc` });
  const { said } = await read(
    {
      a: node(null, 'user', 'Script?'),
      b: call('a', 'create', { name: 'tidy', type: 'code/python', content: 'x = 1' }),
      c: node('b', 'tool', 'Created'),
      d: call('c', 'update', { updates: [{ pattern: '1', replacement: '2' }] }),
      e: node('d', 'assistant', '[Get it](sandbox:/mnt/data/tidy(1).py).'),
    },
    'e',
  );
  expect(said[1]).toBe(
    '**tidy**\n\n```python\nx = 1\n```\n\n**tidy**\n\n```python\nx = 2\n```\n\nGet it (tidy(1).py).',
  );
});

test('a split export inside the portal’s zip brings its pictures, projects and archive state', async () => {
  const picture = (pointer) => ({
    content: {
      content_type: 'multimodal_text',
      parts: [{ content_type: 'image_asset_pointer', asset_pointer: pointer }],
    },
  });
  const drawn = {
    id: 'drawn',
    create_time: 1_790_000_000,
    is_archived: true,
    gizmo_id: 'g-p-0123456789abcdef',
    mapping: {
      a: node(null, 'user', '', picture('file-service://file-absent')),
      b: node('a', 'tool', '', picture('sediment://file_00aa')),
      c: node('b', 'assistant', 'A heron.'),
    },
  };
  const inner = await zipOf({
    'conversations-000.json': [drawn],
    'conversations-001.json': [chatgptConversation('plain', 'Plain', ['Q', 'A'])],
    'user-1/file_00aab.dat': 'another file',
    'user-1/file_00aa.dat': PNG,
    'file-AbCdEfGhIjKlMnOpQrStUv-upload.txt': 'User: quoted\nAssistant: text',
    'user.json': { email: 'someone@example.com' },
    'chat.html': '<html><script>var jsonData = []</script></html>',
  });
  const { report, chat, library } = await imported(
    zipOf({ 'User Online Activity/Conversations_1.zip': inner }),
  );
  expect(report).toMatchObject({ added: 2, failed: [] });
  expect(chat).toMatchObject({ archived: true, project: 'ChatGPT project 01234567' });
  const [[absent], [stored]] = chat.messages.map(({ attachments }) => attachments);
  expect([absent.file, stored.media_type, chat.messages[1].content]).toEqual([
    undefined,
    'image/png',
    'A heron.',
  ]);
  expect(readFileSync(attachmentPath(library, chat.id, stored.file))).toEqual(PNG);
});
