/** A string is a line as it stands. */
export const jsonl = (...lines) =>
  lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join('');

let serial = 0;
const claudeLine = (type, message, more) => ({
  type,
  uuid: `line-${serial++}`,
  sessionId: 'session-a',
  cwd: '/work/shop',
  timestamp: '2027-01-02T09:00:00.000Z',
  message: { role: type, ...message },
  ...more,
});

export const claude = {
  user: (content, more = {}) => claudeLine('user', { content }, more),
  reply: (text, more = {}) =>
    claudeLine('assistant', { model: 'opus', content: [{ type: 'text', text }] }, more),
  command: (name, args = '') =>
    claudeLine(
      'user',
      { content: `<command-name>/${name}</command-name><command-args>${args}</command-args>` },
      {},
    ),
  plan: (plan) =>
    claudeLine('assistant', { content: [{ type: 'tool_use', name: 'ExitPlanMode', input: { plan } }] }, {}),
  /** A call, and its result. */
  did: (name, input, content = 'ok', more = {}, toolUseResult = {}) => {
    const id = `call-${serial++}`;
    return [
      claudeLine('assistant', { content: [{ type: 'tool_use', id, name, input }] }, {}),
      claudeLine(
        'user',
        { content: [{ type: 'tool_result', tool_use_id: id, content, ...more }] },
        { toolUseResult },
      ),
    ];
  },
  toolResult: (content) => claudeLine('user', { content: [{ type: 'tool_result', content }] }, {}),
};

export const codex = {
  header: (id, more = {}) => ({ type: 'session_meta', payload: { id, cwd: '/work/api', ...more } }),
  input: (role, ...texts) => ({
    type: 'response_item',
    payload: { type: 'message', role, content: texts.map((text) => ({ type: 'input_text', text })) },
  }),
  event: (type, message) => ({ type: 'event_msg', payload: { type, message } }),
  item: (type, text) => ({
    type: 'event_msg',
    payload: { type: 'item_completed', item: { type, content: [{ type: 'Text', text }] } },
  }),
};

const later = () => new Date(Date.UTC(2027, 0, 2, 9, 0, serial++)).toISOString();

export const gemini = {
  header: (sessionId, more = {}) => ({
    sessionId,
    projectHash: 'f00d',
    startTime: '2027-01-02T09:00:00Z',
    ...more,
  }),
  says: (id, type, content, more = {}) => ({ id, type, content, ...more }),
  turn: (id, text) => [
    { id, type: 'user', content: [{ text }], timestamp: later() },
    { id: `${id}r`, type: 'gemini', content: `Re ${text}`, model: 'flash', timestamp: later() },
  ],
  shell: (id, command, output) => {
    const text = `I ran the following shell command:\n\`\`\`sh\n${command}\n\`\`\`\n\nThis produced the following result:\n\`\`\`\n${output}\n\`\`\``;
    return { id, type: 'user', content: [{ text }], timestamp: later() };
  },
  /** What `/chat resume` appends. Texts alternate between the user and the model. */
  copies: (...texts) => {
    const timestamp = later();
    const lines = texts.map((text, at) => ({
      id: `copy-${serial++}`,
      type: at % 2 ? 'gemini' : 'user',
      content: [{ text }],
      timestamp,
    }));
    return [...lines, { $patch: { removeIds: ['1', '1r'] } }];
  },
  compressed: (...kept) =>
    gemini.copies(
      '<state_snapshot>So far</state_snapshot>',
      'Got it. Thanks for the additional context!',
      ...kept,
    ),
};

/** Put together here, so that no scanner takes this file for a leak. */
export const fakeKey = (prefix = 'sk-ant-oat01-', length = 40) =>
  prefix + 'q7Zp3Lm9Xw'.repeat(12).slice(0, length);
