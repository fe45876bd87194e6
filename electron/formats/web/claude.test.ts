import { expect, test } from 'vitest';
import { imported } from '../../features/import/test-support';
import { zipOf } from '../test-support';

const ROOT = '00000000-0000-4000-8000-000000000000';
const text = (words) => ({ type: 'text', text: words });
const message = (uuid, parent_message_uuid, sender, content, more = {}) => ({
  uuid,
  parent_message_uuid,
  sender,
  content,
  text: 'The flat copy',
  ...more,
});

test('blocks make the message, and retries and edits are branches', async () => {
  const file = {
    attachments: [{ file_name: 'soil.txt', extracted_content: 'pH 6' }],
    files: [{ file_name: 'bed.png' }],
  };
  const { chat, said } = await imported({
    uuid: 'c',
    current_leaf_message_uuid: 'b',
    chat_messages: [
      message('a', ROOT, 'human', [text(''), { type: 'injected_prompt_block', text: 'Secret' }], file),
      message('b', 'a', 'assistant', [{ type: 'thinking', thinking: 'Hmm' }, text(' Add lime.')]),
      message('c', 'a', 'assistant', [text('Add chalk.')]),
      message('d', ROOT, 'human', [{ type: 'Voice_note', text: 'Edited' }]),
    ],
  });
  expect(said).toEqual(['user: ', 'assistant: Add lime.']);
  expect(chat.messages.filter(({ parent }) => !parent).map(({ content }) => content)).toEqual(['', 'Edited']);
  expect(chat.messages[0].attachments).toEqual([
    { name: 'soil.txt', media_type: 'text/plain', text: 'pH 6' },
    { name: 'bed.png', media_type: 'image/png' },
  ]);
});

test.each([
  [
    {
      content: [
        { type: 'tool_use', name: 'artifacts', input: { title: 'a.js', language: 'js', content: 'go()' } },
      ],
    },
  ],
  [{ content: [{ type: 'tool_use', name: 'create_file', input: { path: '/out/a.js', file_text: 'go()' } }] }],
  [
    {
      text: '<antThinking>Hmm</antThinking>\n<antArtifact title="a.js" language="js">\ngo()\n</antArtifact>',
    },
  ],
  [
    {
      text: '```\nThis block is not supported on your current device yet.\n```\n\n**a.js**\n\n```js\ngo()\n```',
    },
  ],
])('an artifact is part of the reply: %j', async (reply) => {
  const { said } = await imported({ uuid: 'c', chat_messages: [{ sender: 'assistant', ...reply }] });
  expect(said).toEqual(['assistant: **a.js**\n\n```js\ngo()\n```']);
});

test.each([
  [
    'message_compose_v1',
    { kind: 'email', variants: [{ subject: 'Rent', label: 'Brief', body: 'It is paid.' }] },
    '**Brief** · subject: Rent\n\nIt is paid.',
  ],
  [
    'recipe_display_v0',
    {
      ingredients: [{ id: '01', name: 'oats', amount: 50 }],
      steps: [{ id: 's', content: 'Soak the {01}.' }],
    },
    '**oats** · amount: 50\n\nSoak the oats.',
  ],
  [
    'ask_user_input_v0',
    { questions: [{ question: 'Wood?', options: ['Oak', 'Ash'] }] },
    '**Wood?**\n\n- Oak\n- Ash',
  ],
  ['visualize:show_widget', { title: 'Joint', widget_code: '<svg/>' }, '**Joint**\n\n```html\n<svg/>\n```'],
  ['web_search', { query: 'oak' }, ''],
])('%s is in the reply if the user saw it', async (name, input, shown) => {
  const content = [text('Here.'), { type: 'tool_use', name, input }];
  const { said } = await imported({ uuid: 'c', chat_messages: [{ sender: 'assistant', content }] });
  expect(said).toEqual([`assistant: Here.\n\n${shown}`.trim()]);
});

test('a placeholder leaves a reply, but not a prompt that asks about it', async () => {
  const notice = 'Viewing artifacts made in a preview isn’t yet supported on mobile.';
  const chat_messages = [
    { sender: 'human', text: notice },
    { sender: 'assistant', content: [text(`One.\n\`\`\`\n${notice}\n\`\`\`\nTwo.`)] },
  ];
  expect((await imported({ chat_messages })).said).toEqual([`user: ${notice}`, 'assistant: One.\nTwo.']);
});

test('projects are named, and blank shells are counted as empty', async () => {
  const { report, chat } = await imported(
    zipOf({
      'conversations.json': [
        { uuid: 'a', project_uuid: 'p', chat_messages: [{ sender: 'human', text: 'Hi' }] },
        { uuid: 'b', chat_messages: [{ sender: 'human', text: '' }] },
      ],
      'projects.json': [{ uuid: 'p', name: 'Allotment', docs: [] }],
    }),
  );
  expect([report.added, report.empty, report.failed, chat.project]).toEqual([1, 1, [], 'Allotment']);
});

test('the download index says what to do', async () => {
  const { report } = await imported({ data_files: [{ export_url: 'https://example.com/1' }] });
  expect(report.failed[0].reason).toContain('import the zips');
});

test('a block of an unknown type keeps its words, or leaves a note', async () => {
  const content = [
    { type: 'callout', text: 'Mind the step.' },
    { type: 'token_budget' },
    { type: 'hologram', frames: 3 },
  ];
  const { said } = await imported({ uuid: 'c', chat_messages: [{ sender: 'assistant', content }] });
  expect(said).toEqual([
    'assistant: Mind the step.\n\n*[A block of type "hologram" that could not be read]*',
  ]);
});
