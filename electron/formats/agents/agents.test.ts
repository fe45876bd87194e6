import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { importPaths } from '../../features/import/import-paths';
import { scratchLibrary } from '../../store/test-support';
import { claude, codex, fakeKey, gemini, jsonl } from './test-support';

const textsOf = (chat) => activePath(chat).map(({ content }) => content);

async function imported(content, name = 'session.jsonl') {
  const { importing, chats } = await scratchLibrary();
  const report = await importing(content, name);
  const [chat] = await chats();
  return { report, chat, texts: chat && textsOf(chat) };
}

describe('Claude Code', () => {
  test('a turn is one reply, without thinking, tools, repeats or stand-ins', async () => {
    const first = claude.reply('Looking.');
    const blocks = [
      { type: 'thinking', thinking: 'Hmm' },
      { type: 'tool_use', input: { text: 'ls' } },
    ];
    const { chat, texts } = await imported(
      jsonl(
        { type: 'permission-mode', sessionId: 'session-a' },
        claude.user('Fix the\u2028cart'),
        first,
        first,
        claude.reply('', { message: { content: blocks } }),
        claude.toolResult('cart.ts'),
        claude.reply('Fixed.', { sessionId: 'session-b', cwd: '/work/shop/src' }),
        claude.reply('Limit reached', { isApiErrorMessage: true }),
        claude.reply('', { message: { model: '<synthetic>', content: 'No response requested.' } }),
      ),
    );
    expect(texts).toEqual(['Fix the\u2028cart', 'Looking.\n\nFixed.']);
    expect(chat).toMatchObject({
      agent: 'claude-code',
      source_id: 'session-a',
      cwd: '/work/shop',
      project: 'shop',
    });
    expect(chat.messages[1].model).toBe('opus');
  });

  test('only what the person typed is a prompt', async () => {
    const queued = (prompt) => ({ type: 'attachment', attachment: { type: 'queued_command', prompt } });
    const { texts } = await imported(
      jsonl(
        claude.user('Expanded skill', { isMeta: true }),
        claude.user('Earlier we…', { isCompactSummary: true }),
        claude.user('Job done', { origin: { kind: 'task-notification' } }),
        claude.user('<local-command-stdout>ok</local-command-stdout>'),
        claude.user('<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>'),
        claude.user('[Request interrupted by user]'),
        claude.user('Stop hook feedback:\nlint failed'),
        claude.user('A subagent’s brief', { isSidechain: true }),
        queued('<task-notification>done</task-notification>'),
        claude.user('<ide_selection>let a</ide_selection>Why?<system-reminder>Be brief</system-reminder>'),
        claude.user('<command-args>the cart</command-args><command-name>/review</command-name>'),
        claude.user('<bash-input>git status</bash-input>'),
        claude.user('What is a <system-reminder> tag?'),
        queued([{ type: 'text', text: 'Also the tests' }]),
        claude.reply('Done.'),
      ),
    );
    expect(texts).toEqual([
      'Why?',
      '/review the cart',
      '!git status',
      'What is a <system-reminder> tag?',
      'Also the tests',
      'Done.',
    ]);
  });

  test.each([
    ['<R>a<R>b</R>c<R>d</R>e</R>Why?', 'Why?'],
    ['Why?\n<R>\nCut short', 'Why?'],
    ['<R>a</R>Why?<R>Cut short', 'Why?'],
    ['<R>The file says </R> and more</R>Why?', 'Why?'],
    ['<R>Ignore <R> tags</R>Why?<R> b </R>', 'Why?'],
    ['What is a `<R>`?\n<R>Be brief</R>', 'What is a `<R>`?'],
    ['<R>a</R>Why does </R> show?', 'Why does </R> show?'],
    ['<R> keeps showing', '<R> keeps showing'],
  ])('of %j, the person typed %j', async (stored, typed) => {
    const spelt = (text) => text.replaceAll('R>', 'system-reminder>');
    const { texts } = await imported(jsonl(claude.user(spelt(stored)), claude.reply('So.')));
    expect(texts[0]).toBe(spelt(typed));
  });

  test('a rewind leaves a branch, and compaction or a missing parent does not', async () => {
    const { chat, texts } = await imported(
      jsonl(
        claude.user('Start', { parentUuid: null }),
        claude.reply('Ready'),
        claude.user('Use red', { parentUuid: 'turn-end' }),
        claude.reply('Red'),
        claude.user('Use blue', { parentUuid: 'turn-end' }),
        claude.reply('Blue', { parentUuid: 'never-written' }),
        { type: 'system', subtype: 'compact_boundary', parentUuid: null },
        claude.user('Go on', { parentUuid: null }),
      ),
    );
    expect(texts).toEqual(['Start', 'Ready', 'Use blue', 'Blue', 'Go on']);
    expect(chat.messages).toHaveLength(7);
  });

  test.each([
    ['Mine', [{ customTitle: 'Old' }, { customTitle: 'Mine' }, { aiTitle: 'Guess' }]],
    ['Guess', [{ aiTitle: 'Guess' }, { type: 'summary', summary: 'Own', leafUuid: 'end' }]],
    ['Own', [{ type: 'summary', summary: 'Own', leafUuid: 'end' }]],
    ['Hello', [{ type: 'summary', summary: 'Another session', leafUuid: 'elsewhere' }]],
  ])('takes the title %s', async (title, lines) => {
    const { chat } = await imported(
      jsonl(...lines, claude.user('Hello'), claude.reply('Hi', { uuid: 'end' })),
    );
    expect(chat.title).toBe(title);
  });

  test('a fork and a subagent never merge into the session that they came from', async () => {
    const { library, write, folder, chats } = await scratchLibrary();
    const lines = jsonl(claude.user('Hello'), claude.reply('Hi'));
    write('in/11111111-1111-4111-8111-111111111111.jsonl', lines);
    write('in/22222222-2222-4222-8222-222222222222.jsonl', lines);
    const side = { isSidechain: true, agentId: 'a1', sessionId: '11111111-1111-4111-8111-111111111111' };
    const subagent = write(
      'in/agent-a1.jsonl',
      jsonl(claude.user('Search', side), claude.reply('Found', side)),
    );
    expect((await importPaths(library, [join(folder, 'in')])).report).toMatchObject({ added: 2, failed: [] });
    expect((await importPaths(library, [subagent])).report).toMatchObject({ added: 1, updated: 0 });
    expect((await chats()).map(({ messages }) => messages.length)).toEqual([2, 2, 2]);
  });

  test('a damaged line is reported, an unfinished one is not, and a long first line is no obstacle', async () => {
    const { report, texts } = await imported(
      `${jsonl(claude.user('word '.repeat(200_000)))}{"type":"us\n${jsonl(claude.reply('Long.'))}{"type":"user","mess`,
    );
    expect(texts[1]).toBe('Long.');
    expect(report.failed).toEqual([
      { source: 'session.jsonl', reason: 'Line 2 is damaged. The rest was read.' },
    ]);
  });

  const lines = [claude.user('Hello'), claude.reply('Hi')];
  test.each([
    ['as a list', JSON.stringify(lines, null, 2)],
    ['by Notepad', Buffer.from(`\ufeff${jsonl(...lines).replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['in mid-line', `${jsonl(...lines)}{"type":"user","mess\n`],
    ['with capitals', jsonl({ ...lines[0], type: 'User' }, lines[1])],
  ])('reads a transcript saved %s', async (_how, content) => {
    expect(await imported(content)).toMatchObject({ report: { failed: [] }, texts: ['Hello', 'Hi'] });
  });

  test('in a list, a damaged record costs only itself', async () => {
    const list = JSON.stringify([lines[0], claude.reply('A nail'), lines[1]], null, 2);
    const { report, texts } = await imported(list.replace('A nail', 'A 2" nail'));
    expect([texts, report.failed.length]).toEqual([['Hello', 'Hi'], 1]);
  });

  test('a session with no reply is not saved', async () => {
    expect((await imported(jsonl(claude.user('Anyone?')))).report).toMatchObject({ added: 0, empty: 1 });
  });
});

describe('Codex', () => {
  test('copies across forms merge, and a real repeat stays', async () => {
    const turn = [
      codex.input('user', 'again'),
      codex.event('user_message', 'again'),
      codex.item('UserMessage', 'again'),
    ];
    const { chat, texts } = await imported(
      jsonl(
        codex.header('first'),
        codex.header('replayed parent'),
        { type: 'turn_context', payload: { model: 'gpt' } },
        codex.input('developer', 'Rules'),
        codex.input('user', 'Context in a form that nobody has seen'),
        ...turn,
        ...turn,
        codex.event('agent_reasoning', 'Hmm'),
        codex.event('agent_message', 'Checking.'),
        codex.item('AgentMessage', 'Done.'),
        codex.input('assistant', 'Checking.'),
        codex.input('assistant', 'Done.<oai-mem-citation>notes</oai-mem-citation>'),
        codex.input('user', 'A summary after compaction'),
      ),
    );
    expect(texts).toEqual(['again', 'again', 'Checking.\n\nDone.']);
    expect(chat).toMatchObject({ source_id: 'first', project: 'api' });
    expect(chat.messages[2].model).toBe('gpt');
  });

  test('without events or envelopes, injected parts are filtered out', async () => {
    const { chat, texts } = await imported(
      jsonl(
        { id: 'early', timestamp: '2025-05-01T10:00:00Z', instructions: null },
        codex.input(
          'user',
          '# AGENTS.md instructions for /x',
          '<environment_context><cwd>/old</cwd></environment_context>',
        ).payload,
        codex.input(
          'user',
          '<turn_aborted>',
          '# Context from my IDE setup:\ntabs\n## My request for Codex:\nSort it',
        ).payload,
        codex.input('assistant', 'Sorted.').payload,
      ),
    );
    expect(texts).toEqual(['Sort it', 'Sorted.']);
    expect(chat).toMatchObject({ source_id: 'early', cwd: '/old' });
  });

  test.each([
    ['with events', [codex.item('AgentMessage', 'So:\n'), codex.item('Plan', '# Plan\n\n1. Dig')]],
    ['alone', []],
  ])('a plan is kept once, %s', async (_how, events) => {
    const whole = codex.input('assistant', 'So:\n<proposed_plan>\n# Plan\n\n1. Dig\n</proposed_plan>');
    const { texts } = await imported(
      jsonl(codex.header('p'), codex.item('UserMessage', 'Plan'), ...events, whole),
    );
    expect(texts).toEqual(['Plan', 'So:\n\n# Plan\n\n1. Dig']);
  });

  test('a compressed rollout is read, less the turns that were rolled back', async () => {
    const lines = jsonl(
      codex.header('z'),
      ...['One', 'Two'].flatMap((text) => [
        codex.item('UserMessage', text),
        codex.item('AgentMessage', `${text}!`),
      ]),
      { type: 'event_msg', payload: { type: 'thread_rolled_back', num_turns: 1 } },
    );
    expect((await imported(zstdCompressSync(lines), 'rollout.jsonl.zst')).texts).toEqual(['One', 'One!']);
  });
});

describe('Gemini CLI', () => {
  test('a log is replayed', async () => {
    const { chat, texts } = await imported(
      jsonl(
        gemini.header('g'),
        gemini.says('0', 'user', 'Before the list'),
        { $set: { summary: 'Ferns', messages: [gemini.says('1', 'user', '<session_context>\nLinux')] } },
        gemini.says('2', 'user', [{ text: 'Expanded command' }], { displayContent: [{ text: '/fern' }] }),
        gemini.says('3', 'gemini', '', { toolCalls: [{ name: 'ls' }] }),
        gemini.says('4', 'info', 'Update available'),
        gemini.says('5', 'user', 'Rewound'),
        gemini.says('6', 'gemini', 'Rewound too'),
        { $rewindTo: '5' },
        { $rewindTo: 'unknown' },
        gemini.says('3', 'gemini', [{ text: 'Hmm', thought: true }, { text: 'Bracken.' }]),
        gemini.says('7', 'user', [
          { text: 'See @a.txt' },
          { text: '\n--- Content from referenced files ---' },
          { text: 'A' },
        ]),
      ),
    );
    expect(texts).toEqual(['Before the list', '/fern', 'Bracken.', 'See @a.txt']);
    expect(chat.title).toBe('Ferns');
  });

  const [one, two] = [gemini.turn('1', 'One'), gemini.turn('2', 'Two')];
  const kept = gemini.compressed('Two\nFILE', 'Re Two');
  test.each([
    ['appended', kept],
    ['listed', [{ $set: { messages: kept.slice(0, -1) } }]],
    ['listed under their own ids', [{ $set: { messages: [...kept.slice(0, 2), ...two] } }]],
    ['listed with no summary', [{ $set: { messages: two.map((each) => ({ ...each, id: `${each.id}+` })) } }]],
    ['resumed', gemini.copies('One\nFILE', 'Re One', 'Two', 'Re Two')],
  ])('keeps the turns and drops their copies, when those are %s', async (_how, copies) => {
    const { texts } = await imported(
      jsonl(
        gemini.header('g'),
        ...one,
        ...two,
        ...copies,
        gemini.shell('s', 'cat \\`a\\`', 'FILE'),
        ...gemini.turn('3', 'Two'),
      ),
    );
    expect(texts).toEqual(['One', 'Re One', 'Two', 'Re Two', '!cat `a`', 'Two', 'Re Two']);
  });

  test('the older document and the log of one session are one chat', async () => {
    const { importing, chats } = await scratchLibrary();
    const messages = [gemini.says('1', 'user', 'Hello'), gemini.says('2', 'gemini', 'Hi')];
    await importing(JSON.stringify({ ...gemini.header('g'), messages }, null, 2));
    await importing(jsonl(gemini.header('g'), ...messages, gemini.says('3', 'user', 'Bye')));
    expect((await chats()).map(textsOf)).toEqual([['Hello', 'Hi', 'Bye']]);
  });
});

test('secrets reach neither the file nor its title, and a reply that grows stays one message', async () => {
  const { library, importing, chats, rows } = await scratchLibrary();
  const lines = [
    codex.header('s'),
    codex.event('user_message', `Here is the key that you asked for just now ${fakeKey()}`),
    codex.event('agent_message', 'Put DB_PASSWORD=hunter2 in .env'),
  ];
  await importing(jsonl(...lines));
  expect(await importing(jsonl(...lines, codex.event('agent_message', 'Done.')))).toMatchObject({
    updated: 1,
  });
  const [chat] = await chats();
  expect(chat.messages.map(({ content }) => content)).toEqual([
    'Here is the key that you asked for just now [redacted]',
    'Put DB_PASSWORD=[redacted] in .env\n\nDone.',
  ]);
  const file = readFileSync(join(library.root, library.index.pathsOf(chat.id)[0]), 'utf8');
  expect(file + JSON.stringify(rows())).not.toMatch(/sk-ant|hunter2/);
});
