// One session as each of the newer agents would store it: for each prompt, a command and then "Re PROMPT".

import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { pathToFileURL } from 'node:url';
import { editorFolder } from '../agent-format';
import { jsonl } from '../test-support';

export const COMMAND = 'npm test';
export const OUTPUT = 'TOOL OUTPUT';
const START = Date.UTC(2027, 0, 2, 9);
const text = (words) => [{ type: 'text', text: words }];
const iso = (at) => new Date(START + at * 1000).toISOString();
const run = { command: COMMAND };

/** Each turn has an id that its prompt decides, and the time of its place. */
const turns = (prompts, linesOf) =>
  prompts.flatMap((prompt, at) => linesOf(prompt, `Re ${prompt}`, `${at}${prompt.length}`, at));
const chained = (lines, id, parent) =>
  lines.map((line, at) => ({ [parent]: lines[at - 1]?.[id] ?? null, ...line }));

export const openCodeExport = ({ id, cwd, prompts }) => ({
  info: { id, directory: cwd, title: `New session - ${iso(0)}`, time: { created: START } },
  messages: turns(prompts, (prompt, reply, key, at) => [
    {
      info: { id: `${id}u${key}`, role: 'user', time: { created: START + at * 2 } },
      parts: text(`"${prompt}"`.replace(/^"(\S*)"$/, '$1')),
    },
    {
      info: {
        id: `${id}a${key}`,
        role: 'assistant',
        modelID: 'm',
        tokens: { input: 5 },
        time: { created: START + at * 2 + 1, completed: START + 99 },
      },
      parts: [
        {
          type: 'tool',
          tool: 'bash',
          callID: key,
          state: { status: 'completed', input: run, output: OUTPUT, metadata: { exit: 1 } },
        },
        ...text(reply),
      ],
    },
  ]),
});

/** By tool, a session's files, as paths from the home folder. The transcript is the first. */
export const FILES = {
  'copilot-cli': ({ id, cwd, prompts }) => ({
    [`.copilot/session-state/${id}/events.jsonl`]: [
      { type: 'session.start', data: { sessionId: id, context: { cwd } } },
      ...turns(prompts, (prompt, reply, key, at) => [
        { type: 'user.message', id: `u${key}`, timestamp: iso(at), data: { content: prompt } },
        {
          type: 'assistant.message',
          data: { toolRequests: [{ toolCallId: key, name: 'bash', arguments: run }] },
        },
        {
          type: 'tool.execution_complete',
          data: { toolCallId: key, success: false, result: { content: OUTPUT } },
        },
        { type: 'assistant.message', id: `a${key}`, timestamp: iso(at), data: { content: reply } },
      ]),
    ],
  }),
  'vscode-copilot': ({ id, cwd, prompts }) => {
    const storage = join(relative(homedir(), editorFolder('Code')), 'workspaceStorage', id);
    const tool = {
      kind: 'toolInvocationSerialized',
      toolId: 'run_in_terminal',
      toolSpecificData: {
        commandLine: { original: COMMAND },
        terminalCommandState: { exitCode: 1 },
        terminalCommandOutput: { text: OUTPUT },
      },
    };
    return {
      [`${storage}/chatSessions/${id}.jsonl`]: [
        { kind: 0, v: { sessionId: id, responderUsername: 'GitHub Copilot', requests: [] } },
        ...turns(prompts, (prompt, reply, key, at) => [
          {
            kind: 2,
            k: ['requests'],
            v: [
              {
                requestId: key,
                timestamp: START + at,
                message: { text: prompt },
                response: [tool, { value: 'Re' }],
              },
            ],
          },
          { kind: 2, k: ['requests', at, 'response'], i: 1, v: [{ value: reply }] },
          { kind: 1, k: ['inputState'], v: { inputText: 'A draft' } },
        ]),
      ],
      [`${storage}/workspace.json`]: { folder: pathToFileURL(cwd).href },
    };
  },
  cursor: ({ id, cwd, prompts }) => ({
    [`.cursor/projects/${cwd.replace(/^\//, '').replace(/[\W_]+/g, '-')}/agent-transcripts/${id}/${id}.jsonl`]:
      turns(prompts, (prompt, reply) => [
        {
          role: 'user',
          message: {
            content: text(
              `<attached_files>${OUTPUT}</attached_files>\n<user_query>\n${prompt}\n</user_query>`,
            ),
          },
        },
        {
          role: 'assistant',
          message: { content: [...text('[REDACTED]'), { type: 'tool_use', name: 'Shell', input: run }] },
        },
        { role: 'assistant', message: { content: text(reply) } },
      ]),
  }),
  cline: ({ id, cwd, prompts }) => ({
    [`.cline/data/sessions/${id}/${id}.messages.json`]: {
      agent: 'lead',
      sessionId: id,
      messages: turns(prompts, (prompt, reply, key, at) => [
        {
          id: `u${key}`,
          role: 'user',
          ts: START + at,
          content: text(`<user_input mode="act">${prompt}</user_input>`),
        },
        {
          role: 'assistant',
          content: [{ type: 'tool_use', id: key, name: 'run_commands', input: { commands: [COMMAND] } }],
        },
        {
          role: 'user',
          content: [{ type: 'tool_result', tool_use_id: key, content: [{ result: OUTPUT, success: false }] }],
        },
        {
          id: `a${key}`,
          role: 'assistant',
          ts: START + at,
          content: [{ type: 'tool_use', name: 'submit_and_exit', input: { summary: reply } }],
        },
      ]),
    },
    [`.cline/data/sessions/${id}/${id}.json`]: { cwd },
  }),
  'qwen-code': ({ id, cwd, prompts }) => ({
    [`.qwen/projects/shop/chats/${id}.jsonl`]: chained(
      turns(prompts, (prompt, reply, key, at) =>
        [
          { type: 'user', provenance: 'real_user', message: { parts: [{ text: prompt }] } },
          {
            type: 'assistant',
            message: { parts: [{ functionCall: { id: key, name: 'run_shell_command', args: run } }] },
          },
          {
            type: 'tool_result',
            toolCallResult: { callId: key, resultDisplay: { exitCode: 1, output: OUTPUT } },
          },
          { type: 'assistant', message: { parts: [{ text: reply }] } },
        ].map((line, step) => ({ uuid: `${key}-${step}`, sessionId: id, cwd, timestamp: iso(at), ...line })),
      ),
      'uuid',
      'parentUuid',
    ),
  }),
  pi: ({ id, cwd, prompts }) => ({
    [`.pi/agent/sessions/shop/2027_${id}.jsonl`]: [
      { type: 'session', version: 3, id, cwd },
      ...chained(
        turns(prompts, (prompt, reply, key, at) =>
          [
            { role: 'user', content: text(prompt) },
            { role: 'assistant', content: [{ type: 'toolCall', id: key, name: 'bash', arguments: run }] },
            {
              role: 'toolResult',
              toolCallId: key,
              isError: true,
              content: text(`${OUTPUT}\n\nCommand exited with code 1`),
            },
            { role: 'assistant', content: text(reply), usage: { input: 5, cost: { total: 1 } } },
          ].map((message, step) => ({ type: 'message', id: `${key}-${step}`, timestamp: iso(at), message })),
        ),
        'id',
        'parentId',
      ),
    ],
  }),
  continue: ({ id, cwd, prompts }) => ({
    [`.continue/sessions/${id}.json`]: {
      sessionId: id,
      title: 'Untitled Session',
      workspaceDirectory: pathToFileURL(cwd).href,
      history: turns(prompts, (prompt, reply, key) => [
        { message: { role: 'user', content: text(prompt) } },
        {
          message: { role: 'assistant', content: '' },
          toolCallStates: [
            {
              toolCallId: key,
              toolCall: { function: { name: 'Bash' } },
              parsedArgs: run,
              status: 'errored',
              output: [{ content: OUTPUT }],
            },
          ],
        },
        { message: { role: 'assistant', content: reply } },
      ]),
    },
  }),
};

export const OPENCODE_DATABASE = '.local/share/opencode/opencode.db';

/** As OpenCode holds it: in WAL mode, with keys beside the sessions. */
export function openCodeDatabase(home) {
  const path = join(home, OPENCODE_DATABASE);
  mkdirSync(dirname(path), { recursive: true });
  const database = new DatabaseSync(path);
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS credential AS SELECT 'THEIR KEY' AS value;
    CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, directory, title, time_created, time_updated);
    CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE IF NOT EXISTS part (id INTEGER PRIMARY KEY, message_id REFERENCES message ON DELETE CASCADE, data)`);
  return database;
}

export function putInOpenCode(database, session) {
  const { info, messages } = openCodeExport(session);
  const put = (sql, ...values) => database.prepare(sql).run(...values);
  put(
    'REPLACE INTO session VALUES (?, ?, ?, ?, ?, 0)',
    info.id,
    session.parent ?? null,
    info.directory,
    info.title,
    START,
  );
  put('DELETE FROM message WHERE session_id = ?', info.id);
  for (const { info: message, parts } of messages) {
    put(
      'INSERT INTO message VALUES (?, ?, ?, 0, ?)',
      message.id,
      info.id,
      message.time.created,
      JSON.stringify(message),
    );
    for (const part of parts) put('INSERT INTO part VALUES (NULL, ?, ?)', message.id, JSON.stringify(part));
  }
}

/** Stores a session in a scratch home as its tool would, in the place of an earlier version. */
export function store({ folder, write }, tool, session) {
  if (tool === 'opencode') {
    using database = openCodeDatabase(folder);
    return putInOpenCode(database, session);
  }
  for (const [path, value] of Object.entries(FILES[tool](session)))
    write(path, path.endsWith('l') ? jsonl(...value) : JSON.stringify(value, null, 2));
}

export const CURSOR_TEXT = `user:
<user_query>
Use KEY
</user_query>

assistant:
[Thinking] They want a change.

It needs:
1. An edit.
2. A test.
Let me look.
[Tool call] StrReplace
  path: a.ts
  old_string: one
two
  new_string: one
three
[Tool call] Shell
  command: ${COMMAND}
  description: Test

[Tool result] StrReplace

[Tool result] Shell

assistant:
[Thinking] All is well
It is done.
`;
