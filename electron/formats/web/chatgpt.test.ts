import { expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { scratchLibrary } from '../../library/test-support';
import { chatgptNode as node } from '../test-support';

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
