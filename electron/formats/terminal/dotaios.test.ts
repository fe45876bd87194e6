import { expect, test } from 'vitest';
import { saidIn } from '../../features/import/test-support';
import { folderLibrary } from './test-support';

function session(body, fields) {
  const all = {
    agent: 'codex',
    session_id: '0012e345',
    captured_at: '2026-06-07T23:58:10.000Z',
    source_type: 'import',
    ...fields,
  };
  return `---\n${Object.entries(all)
    .map(([key, value]) => `${key}: ${value}\n`)
    .join('')}---\n\n${body}`;
}

async function read(text) {
  const { importing, chats } = await folderLibrary();
  expect(await importing(text, 'session.md')).toMatchObject({ added: 1, failed: [] });
  return (await chats())[0];
}

const plain = session('**user · 23:58**\n\nOven?\n\n**assistant · 00:01**\n\n    220 °C\n', {
  project: 2026,
  turns: 2,
  title: String.raw`"C:\\bread \"rye\""`,
});

test.each([
  ['as it is written', plain],
  ['from Notepad', Buffer.from(`\ufeff${plain.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['under a heading', `# Saved\n\n${plain}`],
])('a session %s keeps its values as text, and its times past midnight', async (_how, text) => {
  const chat = await read(text);
  expect(chat).toMatchObject({
    kind: 'chat',
    title: 'C:\\bread "rye"',
    project: '2026',
    source_id: expect.stringMatching(/^0012e345/),
  });
  expect(saidIn(chat)).toEqual(['user: Oven?', 'assistant:     220 °C']);
  expect(chat.messages.map(({ time }) => time)).toEqual([
    '2026-06-07T23:58:00.000Z',
    '2026-06-08T00:01:00.000Z',
  ]);
});

test.each([
  ['in a code block', '```\n\n**user · 10:00**\n\nhi\n```'],
  ['in a paragraph', 'Roles:\n**user · 10:00**\nand others'],
  ['without a time', 'Like so:\n\n**user**\n\nhi'],
  ['for the same speaker', 'Like so:\n\n**assistant · 10:00**\n\nhi'],
])('a marker quoted %s is told apart by the count of turns', async (_where, reply) => {
  const chat = await read(
    session(`**user · 09:00**\n\nFormat?\n\n**assistant · 09:01**\n\n${reply}\n`, { turns: 2 }),
  );
  expect(saidIn(chat)).toEqual(['user: Format?', `assistant: ${reply}`]);
});

test('summaries are kept whole, and two with one made-up id stay two', async () => {
  const { importFolder, chats } = await folderLibrary();
  const body = '# Bake plan\n\n## Summary\n\n**user**\n\nwants rye.';
  await importFolder('aios', {
    'aios.json': { schema_version: '1.0.0' },
    'memory/sessions/2026-06-07/a.md': session(body, { source_type: '"save-session"', turns: 0 }),
    'memory/sessions/2026-06-08/b.md': session('Only notes.', {
      captured_at: '2026-06-08',
      source_type: '',
      title: "'It''s odd'",
    }),
  });
  expect((await chats()).map((chat) => [chat.kind, chat.title, saidIn(chat)])).toEqual([
    ['summary', "It's odd", ['assistant: Only notes.']],
    ['summary', 'Bake plan', [`assistant: ${body}`]],
  ]);
});
