import { expect } from 'vitest';

export const TIME = '2026-03-14T09:00:00.000Z';
export const KEY = 'key-of-another-app';
const MS = Date.parse(TIME);
const LOCAL = new Date(TIME).toLocaleString('en-GB');
const [ASK, REPLY] = ['Which glue?', 'Hide glue.'];
const mongo = (ms) => ({ $date: { $numberLong: String(ms) } });
const parts = (id, role, text, more = {}) => ({
  id,
  role,
  timestamp: MS,
  contentParts: [
    { type: 'reasoning', text: 'Hmm' },
    { type: 'text', text },
  ],
  ...more,
});
const lobe = (id, role, content, more = {}) => ({
  id,
  role,
  content,
  sessionId: 's',
  topicId: 't',
  createdAt: MS + Number(id),
  ...more,
});
const llm = (id, prompt, response) => ({
  id,
  prompt,
  response,
  model: 'm',
  conversation_id: 'c',
  datetime_utc: TIME.slice(0, 19),
});
const llmHeading = (id) =>
  `# ${TIME.slice(0, 19)}    conversation: c id: ${id}\n\nModel: **m**\n\n## Prompt\n\n`;

/** One exchange as each source saves it, among what is not said, with the facts that its chat should have. */
export const EXPORTS = {
  'grok.json': {
    agent: 'grok',
    project: 'Shed',
    branches: 1,
    content: {
      conversations: [
        {
          conversation: {
            id: 'g',
            title: 'Glue',
            workspace_id: 'w',
            leaf_response_id: '2',
            create_time: { $date: TIME },
          },
          responses: [
            {
              _id: '3',
              parent_response_id: '1',
              sender: 'assistant',
              message: 'Tape.',
              create_time: mongo(MS + 2),
            },
            {
              _id: '2',
              parent_response_id: '1',
              sender: 'ASSISTANT',
              message: REPLY,
              thinking_trace: 'Hmm',
              create_time: mongo(MS + 1),
            },
            { _id: '1', sender: 'human', message: ASK, create_time: mongo(MS) },
          ].map((response) => ({ response })),
        },
      ],
      projects: [{ workspace_id: 'w', name: 'Shed' }],
    },
  },
  'perplexity.json': {
    agent: 'perplexity',
    content: {
      conversations: [
        {
          context_uuid: 'p',
          context_title: 'Glue',
          entries: [{ entry_uuid: 'e', query: ASK, answer: REPLY, created_at: TIME.slice(0, -1) }],
        },
      ],
    },
  },
  'perplexity-thread.json': {
    agent: 'perplexity',
    messages: [{}, { sources: [{ url: 'https://example.com' }] }],
    content: {
      metadata: { thread_id: 'p', thread_title: 'Glue' },
      conversations: [
        { uuid: 'e', query: ASK, answer: REPLY, timestamp: TIME, sources: [{ url: 'https://example.com' }] },
      ],
    },
  },
  'perplexity-entries.json': {
    agent: 'perplexity',
    content: {
      entries: [
        {
          thread_title: 'Glue',
          query_str: ASK,
          updated_datetime: TIME,
          blocks: [{}, { markdown_block: { chunks: ['Hide ', 'glue.'] } }],
        },
      ],
    },
  },
  'copilot.csv': {
    agent: 'microsoft-copilot',
    content: `\ufeffConversation,Time,Author,Message\nGlue,${TIME.slice(0, 19)},AI,[Hide](ca://s?q=Hide_(glue)) glue.\nGlue,${TIME.slice(0, 19)},Human,${ASK}\n`,
  },
  'mistral.json': {
    agent: 'mistral',
    title: ASK,
    content: [
      {
        chatId: 'c',
        role: 'assistant',
        content: '',
        createdAt: TIME,
        contentChunks: [{ type: 'text', text: REPLY }, { type: 'tool_call' }],
      },
      { chatId: 'c', role: 'user', content: ASK, createdAt: TIME, contentChunks: null },
    ],
  },
  'cherry-studio.json': {
    agent: 'cherry-studio',
    branches: 1,
    content: {
      localStorage: {
        'persist:cherry-studio': JSON.stringify({
          llm: JSON.stringify({ providers: [{ apiKey: KEY }] }),
          assistants: JSON.stringify({ defaultAssistant: { topics: [{ id: 't', name: 'Glue' }] } }),
        }),
      },
      indexedDB: {
        topics: [
          {
            id: 't',
            messages: [
              { id: '1', role: 'user', createdAt: TIME, content: ASK },
              { id: '2', role: 'assistant', askId: '1', blocks: ['c'] },
              {
                id: '3',
                role: 'assistant',
                askId: '1',
                useful: true,
                blocks: ['a', 'b', 'd'],
                model: { id: 'm', apiKey: KEY },
              },
            ],
          },
        ],
        message_blocks: [
          { id: 'a', type: 'thinking', content: 'Hmm' },
          { id: 'b', type: 'main_text', content: REPLY },
          { id: 'c', type: 'main_text', content: 'Tape.' },
          { id: 'd', type: 'error', content: KEY },
        ],
      },
    },
  },
  'chatbox.json': {
    agent: 'chatbox',
    branches: 1,
    content: {
      settings: { apiKey: KEY },
      'chat-sessions-list': [{ id: 's' }],
      'session:s': {
        id: 's',
        name: 'Glue',
        messages: [
          parts('0', 'system', 'Be brief'),
          parts('1', 'user', ASK),
          parts('2', 'assistant', REPLY, { error: KEY }),
          parts('3', 'assistant', 'So far', { isSummary: true }),
        ],
        messageForksHash: {
          1: { position: 0, lists: [{ messages: [] }, { messages: [parts('4', 'assistant', 'Tape.')] }] },
        },
      },
    },
  },
  'chatbox.md': {
    agent: 'chatbox',
    date: expect.any(String),
    content: `# Glue\n\n## 1. Glue\n\n**user**: \n\n\`\`\`\n${ASK}\n\`\`\`\n\n**assistant**: \n\nTool Call: a\nResult:\n  ${KEY}\n\n\`\`\`\n${REPLY}\n\`\`\`\n\n-----\n\n<a>An app</a>\n`,
  },
  'lobechat.json': {
    agent: 'lobechat',
    content: {
      exportType: 'all',
      state: {
        settings: { keyVaults: { openai: KEY } },
        topics: [{ id: 't', title: 'Glue' }],
        messages: [
          lobe('3', 'assistant', REPLY),
          lobe('2', 'tool', KEY),
          lobe('1', 'assistant', '...', { error: { body: KEY } }),
          lobe('0', 'user', ASK),
        ],
      },
    },
  },
  'lobechat-tables.json': {
    agent: 'lobechat',
    branches: 1,
    content: {
      schemaHash: 'a',
      data: {
        aiProviders: [{ keyVaults: KEY }],
        topics: [{ id: 't', title: 'Glue' }],
        threads: [{ id: 'h', sourceMessageId: '0' }],
        messages: [
          lobe('0', 'user', ASK, { createdAt: TIME }),
          lobe('1', 'assistant', REPLY, { parentId: '0' }),
          lobe('2', 'user', 'Aside', { threadId: 'h' }),
        ],
      },
    },
  },
  'nextchat.json': {
    agent: 'nextchat',
    content: {
      'chat-next-web-store': {
        sessions: [
          {
            id: 'n',
            topic: 'Glue',
            lastUpdate: MS + 9000,
            messages: [
              { id: 'a', role: 'user', content: ASK, date: LOCAL, isError: true },
              { id: 'b', role: 'assistant', content: KEY, isError: true },
              { id: 'c', role: 'assistant', content: [{ type: 'text', text: REPLY }] },
            ],
          },
        ],
      },
      'access-control': { openaiApiKey: KEY },
    },
  },
  'nextchat.md': {
    agent: 'nextchat',
    date: expect.any(String),
    content: `# Glue\n\n## Nachricht von dir:\n${ASK}\n\n## Nachricht von ChatGPT:\n${REPLY}`,
  },
  'typingmind.json': {
    agent: 'typingmind',
    branches: 3,
    content: {
      data: {
        apiKey: KEY,
        chats: [
          {
            id: 't',
            chatTitle: 'Glue',
            folderID: 'f',
            createdAt: TIME,
            messages: [
              {
                role: 'user',
                content: ASK,
                threads: [
                  { userMessageContent: 'Glue?', messages: [{ role: 'assistant', content: 'Yes.' }] },
                ],
              },
              {
                type: 'tm_multi_responses',
                responses: [REPLY, 'Tape.'].map((content) => ({
                  messages: [{ role: 'assistant', content }],
                })),
              },
            ],
          },
        ],
      },
    },
  },
  'sillytavern.jsonl': {
    agent: 'sillytavern',
    title: ASK,
    project: 'Joiner',
    date: new Date(2026, 2, 14, 9, 0, 5).toISOString(),
    branches: 1,
    messages: [{}, { time: new Date(2026, 2, 14, 21, 1).toISOString() }, {}],
    content: [
      { user_name: 'unused', character_name: 'unused', chat_metadata: {} },
      { is_user: true, mes: ASK, send_date: '2026-3-14 @09h 00m 05s 12ms' },
      { name: 'SillyTavern System', is_user: false, is_system: true, mes: 'Help' },
      {
        name: 'Joiner',
        is_user: false,
        mes: REPLY,
        send_date: 'March 14, 2026 9:01pm',
        swipe_id: 0,
        swipes: ['Hide', 'Tape.'],
      },
    ],
  },
  'llm.json': { agent: 'llm', title: ASK, content: [llm('1', ASK, ''), llm('2', '', REPLY)] },
  'llm.md': {
    agent: 'llm',
    title: ASK,
    content: [
      `${llmHeading(1)}${ASK}\n\n## System\n\nBe brief\n\n## Response\n\n### Tool calls\n\n- **read**: \`c\`  \n    Arguments: \`{}\`\n`,
      `${llmHeading(2)}-- none --\n\n### Tool results\n\n${KEY}\n\n## Response\n\n${REPLY}\n\n## Token usage\n\n1 input, 1 output\n`,
    ].join('\n'),
  },
  'specstory.md': {
    agent: 'specstory',
    messages: [{}, { model: 'm' }],
    content: [
      '<!-- Generated by SpecStory -->\n\n<!-- cursor Session s (2026-03-14 09:00Z) -->\n\n# Glue (2026-03-14 09:00Z)',
      `_**User (2026-03-14 09:00Z)**_\n\n${ASK}\n\n---\n\n_**Agent (model m, mode Agent)**_`,
      '<think><details><summary>Thought</summary>Hmm</details></think>\n\n---',
      `<tool-use data-tool-type="read">\n_**User**_\n\`\`\`\n${KEY}\n</tool-use>\n\n---\n\nTool use: **grep**\n\n${KEY}\n\n---`,
      `${REPLY}\n\n---\n\n_**User**_\n\n<local-command-stdout>Bye</local-command-stdout>\n`,
    ].join('\n\n'),
  },
  'exporter.json': {
    agent: 'chatgpt',
    content: {
      metadata: { title: 'Glue', link: 'https://chatgpt.com/c/1' },
      messages: [
        { role: 'Prompt', say: ASK, time: LOCAL },
        { role: 'Response', say: REPLY },
      ],
    },
  },
  'exporter-script.md': {
    agent: 'chatgpt',
    content: `# Glue\n\n#### You:\n<time datetime="${TIME}">9:00</time>\n\n${ASK}\n\n#### ChatGPT:\n<time datetime="${TIME}">9:00</time>\n\n<details>\n<summary>Thinking</summary>\n\nHmm\n\n</details>\n\n${REPLY}`,
  },
  'ai-chat-exporter.json': {
    agent: 'claude',
    tags: ['wood'],
    content: {
      title: 'Glue',
      tags: ['wood'],
      exporter: '3',
      date: TIME,
      url: 'https://claude.ai/chat/1',
      messages: [
        { author: 'user', content: ASK },
        { author: 'ai', content: REPLY },
      ],
    },
  },
  'ai-chat-exporter.md': {
    agent: 'grok',
    tags: ['wood', 'shed'],
    content: `---\ntitle: "Glue"\ntags: [wood, shed]\nexporter: 3\ndate: 2026-03-14T17-00-00+0800\nurl: https://grok.com/c/1\n---\n\n# Glue\n\n- [1](#chat-1)\n\n## chat-1\n\n> ${ASK}\n\n${REPLY}\n\n___\n###### [top](#table-of-contents)\n`,
  },
};
