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

export const gemini = {
  header: (sessionId, more = {}) => ({
    sessionId,
    projectHash: 'f00d',
    startTime: '2027-01-02T09:00:00Z',
    ...more,
  }),
  says: (id, type, content, more = {}) => ({ id, type, content, ...more }),
};

/** Put together here, so that no scanner takes this file for a leak. */
export const fakeKey = (prefix = 'sk-ant-oat01-', length = 40) =>
  prefix + 'q7Zp3Lm9Xw'.repeat(12).slice(0, length);
