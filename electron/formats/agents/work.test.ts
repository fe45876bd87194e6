import { describe, expect, test } from 'vitest';
import { claudeCode } from './claude-code';
import { cline } from './cline';
import { codex as codexFormat } from './codex';
import { geminiCli } from './gemini-cli';
import { pi } from './pi';
import { sessionChat } from './session';
import { claude, codex, fakeKey, gemini } from './test-support';
import { deedsOf } from './tool-kinds';
import { vsCodeCopilot } from './vscode-copilot';

async function messagesOf(format, records, keep = 'details') {
  const log = format.newLog('session.jsonl', keep);
  for (const record of records) log.add(record);
  return (await sessionChat(format.agent, log.session(), { modified: new Date(0), keep })).chat.messages;
}
const bare = ({ actions }) => actions.map(({ id, at, ...rest }) => rest);
const didInClaude = async (...lines) =>
  bare((await messagesOf(claudeCode, [claude.user('Go'), ...lines.flat(), claude.reply('Done')]))[1]);

test.each([
  ['Read', { file_path: '/a.ts' }, [{ kind: 'read', target: '/a.ts' }]],
  ['read_files', { files: [{ path: 'a' }, 'b'] }, [{ target: 'a' }, { target: 'b' }]],
  ['str_replace_editor', { command: 'view', path: 'a' }, [{ kind: 'read', target: 'a' }]],
  [
    'edit',
    '{"filePath":"a","oldString":"x\\ny","newString":"x\\nz"}',
    [{ kind: 'edit', diff: '@@\n x\n-y\n+z' }],
  ],
  ['write_file', { path: 'a', content: 'x\n' }, [{ kind: 'write', diff: '@@\n+x' }]],
  ['shell', { command: ['bash', '-lc', 'npm test'] }, [{ kind: 'run', target: 'npm test' }]],
  ['run_commands', { commands: ['ls', 'pwd'] }, [{ target: 'ls' }, { target: 'pwd' }]],
  ['Grep', { pattern: 'TODO', path: 'src' }, [{ kind: 'search', target: 'TODO' }]],
  ['Task', { description: 'Count', prompt: 'Count all' }, [{ kind: 'agent', target: 'Count' }]],
  ['mcp__db__query', { sql: 'drop' }, [{ kind: 'tool', target: 'mcp__db__query {"sql":"drop"}' }]],
  ['Bash', null, [{ kind: 'tool', target: 'Bash' }]],
  ['TodoWrite', { todos: [] }, []],
  [
    'shell',
    { command: ['apply_patch', '*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: b\n*** End Patch'] },
    [
      { kind: 'write', target: 'a', diff: '+x' },
      { kind: 'delete', target: 'b' },
    ],
  ],
])('tells what %s %j did', (name, input, deeds) => {
  expect(deedsOf({ name, input })).toMatchObject(deeds);
});

describe('Claude Code', () => {
  const usage = { input_tokens: 100, cache_read_input_tokens: 1000, output_tokens: 10 };
  const counted = (line) => ({ ...line, message: { ...line.message, id: 'msg', model: 'new-model', usage } });
  const [edit, edited] = claude.did('Edit', {
    file_path: '/work/shop/a.ts',
    old_string: 'a',
    new_string: 'b',
  });
  const lines = [
    claude.user('Fix it'),
    ...claude.did('Read', { file_path: '/work/shop/a.ts' }, 'the whole file'),
    counted(claude.reply('Let me update it:')),
    counted(edit),
    edited,
    ...claude.did('Bash', { command: 'npm test' }, 'Exit code 2\n1 failing', { is_error: true }),
    claude.reply('It passes.'),
    {
      type: 'cost-state',
      modelUsage: {
        'new-model': { inputTokens: 100, cacheReadInputTokens: 1000, outputTokens: 10, costUSD: 0.5 },
      },
    },
  ];

  test('places each action where it happened, and counts a response once', async () => {
    const [, reply] = await messagesOf(claudeCode, lines);
    expect(reply.actions.map(({ at }) => at)).toEqual([0, 17, 17]);
    expect(bare(reply)).toEqual([
      { kind: 'read', target: 'a.ts' },
      { kind: 'edit', target: 'a.ts', added: 1, removed: 1, diff: '@@\n-a\n+b' },
      { kind: 'run', target: 'npm test', status: 'failed', exit: 2, output: '1 failing' },
    ]);
    expect(reply.usage).toEqual({ input: 1100, output: 10, cached: 1000, cost: 0.5 });
  });

  test('gives the same words at every level, and no details below the highest', async () => {
    const [words, actions] = await Promise.all(
      ['words', 'actions'].map((keep) => messagesOf(claudeCode, lines, keep)),
    );
    expect(actions.map(({ actions, usage, ...message }) => message)).toEqual(words);
    expect(actions[1].actions).toHaveLength(3);
    expect(JSON.stringify(actions)).not.toMatch(/"diff"|1 failing/);
  });

  test('redacts commands, diffs and output before it clips them', async () => {
    const key = fakeKey();
    const pem = [
      '-----BEGIN RSA PRIVATE KEY-----',
      ...Array(40).fill(fakeKey('MII', 60)),
      '-----END RSA PRIVATE KEY-----',
    ].join('\n');
    const actions = await didInClaude(
      claude.did(
        'Bash',
        { command: `curl -H "Authorization: Bearer ${key}" x` },
        `${'line\n'.repeat(9000)}${pem}`,
      ),
      claude.did('Write', { file_path: 'conf', content: `DB_PASSWORD=q7Zp3Lm9Xwq7\n${pem}\nport=1` }),
      claude.did('Edit', { file_path: '.env', old_string: 'q7Zp3Lm9Xw', new_string: 'x' }),
      claude.did('mcp__x__login', { token: key }),
      claude.did(
        'mcp__x__put',
        { text: `a\n${key}\nDB_PASSWORD=q7Zp3Lm9Xwq7` },
        JSON.stringify({ body: '{"password":"q7Zp3Lm9"}' }),
      ),
    );
    expect(JSON.stringify(actions)).not.toContain('q7Zp');
    expect(actions[0].output.length).toBeLessThan(1300);
    expect(actions[1].diff).toMatch(/^@@\n\+DB_PASSWORD=\[redacted\]\n.*\n\+port=1$/s);
  });

  test.each([
    ['run_commands', { commands: ['cat .env', 'ls'] }],
    ['Grep', { pattern: 'host', path: '/work/shop/.env.local' }],
    ['Bash', { command: 'cat .env*' }],
    ['Bash', { command: 'sort <deploy/prod.env&&ls' }],
    ['Write', { file_path: '.envrc', content: 'zebrafish' }],
    ['Write', { file_path: 'k8s/secrets.yaml', content: 'zebrafish' }],
    ['mcp__backscroll__recall', { question: 'Why?' }],
    ['mcp__history__read_chat', { id: 'a' }],
    ['use_mcp_tool', { server_name: 'backscroll' }],
    ['Bash', { command: 'cd x && ~/bin/backscroll show 1a2b' }],
  ])('keeps nothing of a secret file or of another chat from %s %j', async (name, input) => {
    expect(JSON.stringify(await didInClaude(claude.did(name, input, 'zebrafish')))).not.toContain(
      'zebrafish',
    );
  });

  test.each(['grep -r process.env src', 'cat .env.example', 'cd ~/backscroll && ls'])(
    'keeps the output of %s',
    async (command) => {
      expect(await didInClaude(claude.did('Bash', { command }, 'zebrafish'))).toMatchObject([
        { output: 'zebrafish' },
      ]);
    },
  );

  test('estimates the price of a new model from its family, and gives none for a stranger', async () => {
    const usageOf = async (model) => {
      const reply = claude.reply('Done');
      const lines = [claude.user('Go'), { ...reply, message: { ...reply.message, model, usage } }];
      return (await messagesOf(claudeCode, lines))[1].usage;
    };
    expect(await usageOf('claude-sonnet-99')).toMatchObject({ cost: expect.any(Number), estimated: true });
    expect(await usageOf('claude-sonnet-4-5')).not.toHaveProperty('estimated');
    expect(await usageOf('my-own:7b')).not.toHaveProperty('cost');
  });

  test('leaves the work of a turn without words on its prompt', async () => {
    const [call] = claude.did('Bash', { command: 'rm -rf data' });
    const messages = await messagesOf(claudeCode, [claude.user('Tidy'), call]);
    expect(messages.map(bare)).toEqual([[{ kind: 'run', target: 'rm -rf data', status: 'unfinished' }]]);
  });
});

describe('Codex', () => {
  const item = (type, more) => ({
    type: 'event_msg',
    payload: { type: 'item_completed', item: { type, ...more } },
  });
  const response = (type, more) => ({ type: 'response_item', payload: { type, ...more } });
  const replyTo = async (...lines) =>
    (
      await messagesOf(codexFormat, [
        codex.header('s'),
        codex.event('user_message', 'Go'),
        ...lines,
        codex.event('agent_message', 'Done'),
      ])
    )[1];

  test('takes a call and its own record as one action', async () => {
    const count = {
      type: 'token_count',
      info: { last_token_usage: { input_tokens: 7 }, total_token_usage: { total_tokens: 7 } },
    };
    const reply = await replyTo(
      response('function_call', {
        call_id: 'a',
        name: 'shell',
        arguments: '{"command":["bash","-lc","make"]}',
      }),
      item('CommandExecution', {
        id: 'a',
        command: ['bash', '-lc', 'make'],
        exit_code: 2,
        aggregated_output: 'no',
      }),
      response('function_call_output', { call_id: 'a', output: 'no' }),
      response('function_call', { call_id: 'b', name: 'exec_command', arguments: '{"cmd":"ls"}' }),
      response('function_call_output', {
        call_id: 'b',
        output: 'Exit code: 1\nWall time: 0 seconds\nOutput:\ngone',
      }),
      { type: 'event_msg', payload: count },
      { type: 'event_msg', payload: count },
    );
    expect(bare(reply)).toEqual([
      { kind: 'run', target: 'make', status: 'failed', exit: 2, output: 'no' },
      { kind: 'run', target: 'ls', status: 'failed', exit: 1, output: 'gone' },
    ]);
    expect(reply.usage).toEqual({ input: 7 });
  });

  test('keeps no output of a command that only read a file', async () => {
    const read = { id: 'a', command: ['cat', 'a'], parsed_cmd: [{ type: 'read', path: 'a' }] };
    expect(bare(await replyTo(item('CommandExecution', { ...read, aggregated_output: 'Text' })))).toEqual([
      { kind: 'run', target: 'cat a' },
      { kind: 'read', target: 'a' },
    ]);
  });

  test('passes over the scripts that a subagent copied from its parent', async () => {
    const copied = [
      response('custom_tool_call', { call_id: 'a', name: 'exec', input: 'tools.exec_command({"cmd":"ls"})' }),
      response('custom_tool_call_output', { call_id: 'a', output: 'Script completed' }),
    ];
    expect((await replyTo(...copied.map((line, ordinal) => ({ ...line, ordinal })))).actions).toBeUndefined();
  });

  test('reads a script only where nothing else tells what it did', async () => {
    const script = (id, ...between) => [
      response('custom_tool_call', {
        call_id: id,
        name: 'exec',
        input: `text(await tools.exec_command({"cmd":"${id}"}))`,
      }),
      ...between,
      response('custom_tool_call_output', { call_id: id, output: 'Script completed' }),
    ];
    const changes = { '/work/api/a.py': { type: 'update', unified_diff: '@@ -1 +1 @@\n-a\n+b\n' } };
    expect(
      bare(await replyTo(...script('pwd'), ...script('ls', item('FileChange', { id: 'x', changes })))),
    ).toMatchObject([
      { kind: 'run', target: 'pwd' },
      { kind: 'edit', target: 'a.py', diff: '@@ -1 +1 @@\n-a\n+b' },
    ]);
  });
});

test('Gemini CLI writes a message again as its tools finish, and a failed command is a call that went well', async () => {
  const call = { id: 'c', name: 'run_shell_command', args: { command: 'make' } };
  const result = [{ functionResponse: { response: { output: 'Output: no\nExit Code: 2' } } }];
  const step = (toolCall) =>
    gemini.says('g', 'gemini', '', {
      model: 'gemini-2.5-flash',
      tokens: { input: 1000, output: 5, thoughts: 5 },
      toolCalls: [toolCall],
    });
  const [prompt, answer] = gemini.turn('1', 'Build');
  const lines = [
    gemini.header('s'),
    prompt,
    step({ ...call, status: 'scheduled' }),
    step({ ...call, status: 'success', result }),
    answer,
  ];
  const [, reply] = await messagesOf(geminiCli, lines);
  expect(bare(reply)).toEqual([{ kind: 'run', target: 'make', status: 'failed', exit: 2, output: 'no' }]);
  expect(reply.usage).toMatchObject({ input: 1000, output: 10, cost: expect.any(Number) });
});

test('calls stay apart when a model gives each the same id', async () => {
  const step = (command, isError) => [
    {
      role: 'assistant',
      content: [{ type: 'toolCall', id: 'call_0', name: 'bash', arguments: { command } }],
    },
    { role: 'toolResult', toolCallId: 'call_0', isError },
  ];
  const said = [{ role: 'user', content: 'Go' }, ...step('make', true), ...step('ls', false)];
  const [prompt] = await messagesOf(
    pi,
    said.map((message) => ({ type: 'message', message })),
  );
  expect(bare(prompt)).toEqual([
    { kind: 'run', target: 'make', status: 'failed' },
    { kind: 'run', target: 'ls' },
  ]);
});

test('Cline’s result is found under a command of several lines', async () => {
  const [prompt] = await messagesOf(cline, [
    { role: 'user', content: '<task>Go</task>' },
    { role: 'assistant', content: '<execute_command><command>cd a\nls</command></execute_command>' },
    { role: 'user', content: "[execute_command for 'cd a\nls'] Result:\nb.txt" },
  ]);
  expect(bare(prompt)).toEqual([{ kind: 'run', target: 'cd a\nls', output: 'b.txt' }]);
});

test('VS Code’s edits are found in calls that span files, on Windows too, and a skipped command did not run', async () => {
  const replace = (file) => ({ filePath: `c:\\shop\\${file}`, oldString: 'x', newString: file });
  const patch = '*** Begin Patch\n*** Add File: c:\\shop\\c\n+new\n*** End Patch';
  const toolCalls = [
    {
      name: 'multi_replace_string_in_file',
      arguments: JSON.stringify({ replacements: ['a', 'b'].map(replace) }),
    },
    { name: 'apply_patch', arguments: JSON.stringify({ input: patch }) },
  ];
  const response = [
    { value: 'On it', baseUri: { scheme: 'file', path: '/c:/shop/' } },
    ...['a', 'b', 'c'].map((file) => ({ kind: 'textEditGroup', uri: { path: `/c:/shop/${file}` } })),
    {
      kind: 'toolInvocationSerialized',
      toolId: 'run_in_terminal',
      isConfirmed: { type: 5 },
      toolSpecificData: { command: 'rm -r data' },
    },
  ];
  const result = { metadata: { toolCallRounds: [{ toolCalls }] } };
  const [, reply] = await messagesOf(vsCodeCopilot, [
    { requests: [{ message: { text: 'Go' }, response, result }] },
  ]);
  expect(bare(reply)).toMatchObject([
    { kind: 'edit', target: 'a', diff: '@@\n-x\n+a' },
    { kind: 'edit', target: 'b', diff: '@@\n-x\n+b' },
    { kind: 'write', target: 'c', diff: '@@\n+new' },
    { kind: 'run', target: 'rm -r data', status: 'failed' },
  ]);
});

test('on Windows a file is inside its folder whatever the slashes and the case of the drive', async () => {
  const response = [
    { value: 'On it', baseUri: { scheme: 'file', path: '/C:/shop/' } },
    { kind: 'textEditGroup', uri: { path: '/c:/shop/a' } },
  ];
  const [, edited] = await messagesOf(vsCodeCopilot, [{ requests: [{ message: { text: 'Go' }, response }] }]);
  const reads = ['C:/shop/a', 'C:\\shop\\b', 'C:/shopping/c'].flatMap((path) => claude.did('Read', { path }));
  const lines = [{ ...claude.user('Go'), cwd: 'c:\\shop' }, ...reads, claude.reply('Done')];
  const [, read] = await messagesOf(claudeCode, lines);

  expect.soft(bare(edited)).toMatchObject([{ target: 'a' }]);
  expect.soft(bare(read)).toMatchObject([{ target: 'a' }, { target: 'b' }, { target: 'C:/shopping/c' }]);
});

test('a record in the place of a name or a number spoils nothing else', async () => {
  const odd = { toString: 0 };
  const patch = { structuredPatch: [{ oldStart: odd, lines: [odd, '+a'] }] };
  expect(
    await didInClaude(
      claude.did(odd, {}),
      claude.did('Edit', { file_path: 'a', command: odd }, 'ok', {}, patch),
    ),
  ).toMatchObject([{ kind: 'tool' }, { target: 'a', added: 1 }]);
});
