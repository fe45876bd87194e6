import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { saidIn } from '../../features/import/test-support';
import { loadMemory } from '../../features/memory/load-memory';
import { attachmentPath } from '../../store/library/attachments';
import { jsonl } from '../agents/test-support';
import { folderLibrary } from './test-support';

const ID = '11111111-2222-4333-8444-555555555555';
const header = {
  compactionCount: 0,
  cwd: '/home/ana/boat',
  id: ID,
  timestamp: '2026-05-06T07:08:09.123456789+00:00',
  type: 'session',
};
const line = (role, text, more) => ({
  message: { content: text ? [{ text, type: 'text' }] : [], role, timestamp: 1778051300000, ...more },
  type: 'message',
});

test('a session loses its system prompt and housekeeping, and keeps tools and pictures', async () => {
  const { importing, chats, library } = await folderLibrary();
  const picture = { type: 'image_url', image_url: { url: `data:image/gif;base64,${btoa('GIF89a')}` } };
  const session = jsonl(
    header,
    line('system', 'Private memory files'),
    line('system', 'Previous conversation summary:\n\nAbout sails.'),
    line('user', '', { content: [{ type: 'text', text: 'This knot?' }, picture] }),
    line('user', 'Pre-compaction memory flush. Store what matters.'),
    line('assistant', 'NO_REPLY'),
    '{"type": "mess',
    { type: 'something-new' },
    line('assistant', '', { toolCalls: [{ id: 'c1', name: 'lookup', arguments: '{}' }] }),
    line('toolResult', 'bowline', { toolCallId: 'c1' }),
    line('assistant', '', {
      content: 'A bowline.',
      model: 'tiny',
      usage: { input: 3, output: 1, totalTokens: 4 },
    }),
  );
  expect(await importing(session, `${ID}.jsonl`)).toMatchObject({
    added: 1,
    failed: [{ source: `${ID}.jsonl, line 7` }],
  });
  const [chat] = await chats();
  expect(saidIn(chat)).toEqual([
    'system: Previous conversation summary:\n\nAbout sails.',
    'user: This knot?',
    'assistant: ',
    'tool: bowline',
    'assistant: A bowline.',
  ]);
  expect(chat).toMatchObject({ title: 'This knot?', project: 'boat', date: '2026-05-06T07:08:09.123Z' });
  expect(chat.messages.slice(3)).toMatchObject([
    { name: 'lookup' },
    { model: 'tiny', usage: { input: 3, output: 1 } },
  ]);
  expect(readFileSync(attachmentPath(library, chat.id, chat.messages[1].attachments[0].file), 'utf8')).toBe(
    'GIF89a',
  );
});

test('the first format is read', async () => {
  const { importing, chats } = await folderLibrary();
  await importing(
    jsonl(
      { type: 'session_header', id: 'old', created_at: '2026-02-02T10:00:00Z', compaction_count: 0 },
      { type: 'system_context', content: 'Private memory files' },
      { type: 'message', role: 'user', content: 'Tide?', tool_calls: null, tool_call_id: null },
      { type: 'message', role: 'tool', content: '14:02', tool_call_id: 'c1' },
    ),
    'old.jsonl',
  );
  expect(saidIn((await chats())[0])).toEqual(['user: Tide?', 'tool: 14:02']);
});

test('a session is one chat when copied or compacted, and two that share a name stay two', async () => {
  const { importing, chats } = await folderLibrary();
  await importing(jsonl(header, line('user', 'Before')), `${ID}.jsonl`);
  const summary = line('system', 'Previous conversation summary:\n\nEarlier.');
  const compacted = jsonl(header, summary, line('user', 'After', { timestamp: 1778059900000 }));
  expect(await importing(compacted, `${ID} (1).jsonl`)).toMatchObject({ added: 0, updated: 1 });
  expect((await chats())[0].messages).toHaveLength(3);
  for (const timestamp of ['2026-01-01T00:00:00Z', '2026-01-02T00:00:00Z'])
    expect(
      (await importing(jsonl({ ...header, id: 'work', timestamp }, line('user', 'Hi')), 'work.jsonl')).added,
    ).toBe(1);
});

test('an encrypted session is named as such', async () => {
  const { importing } = await folderLibrary();
  expect((await importing('x9!', `${ID}.jsonl.enc`)).failed[0].reason).toContain('encrypted');
});

test('a workspace’s notes are kept once, and go to no provider', async () => {
  const { importFolder, library, write } = await folderLibrary();
  write('library/memory/MEMORY.md', '# Facts\n- Lives in Porto\n');
  const workspace = {
    'MEMORY.md': '\ufeff# Facts\r\n- Sails on Sundays\r\n',
    'USER.md': 'Ana\n',
    'memory/2026-05-06.md': 'Bought rope.\n',
    'memory/2026-05-06-knots.md': '# Session: 2026-05-06 10:00\n\n## Conversation\n\n**User**: Knots?\n',
  };
  expect(await importFolder('workspace', workspace)).toMatchObject({
    added: 0,
    failed: [],
    others: { 'memory note': 4 },
  });
  expect((await importFolder('workspace', workspace)).others).toBeUndefined();
  const note = (name) => readFileSync(join(library.root, 'memory', name), 'utf8');
  expect(note('localgpt/MEMORY.md')).toBe('# Facts\n- Sails on Sundays\n');
  expect(note('daily/imported/2026-05-06.md')).toMatch(/Knots\?[\s\S]*Bought rope/);
  expect(loadMemory(library, {}, 'any', 1000, new Date('2026-05-06T12:00')).text).toMatch(/Porto$/);
  expect(note('localgpt/USER.md')).toBe('Ana\n');
});

test('a MEMORY.md that merely lies in some folder is passed over', async () => {
  const { importFolder, library } = await folderLibrary();
  await importFolder('project', { 'MEMORY.md': 'The staging password', 'AGENTS.md': 'Use tabs' });
  expect(existsSync(join(library.root, 'memory'))).toBe(false);
});
