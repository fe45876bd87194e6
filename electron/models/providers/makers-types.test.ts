import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { addressOn, chatting, PNG, startMock } from '../../features/chat/test-support';
import { callsTools } from '../../features/chat/tools/test-support';
import { complete } from '../calling/complete';

const MODELS = {
  openai: ['gpt-6.2-sol', 'gpt-4o'],
  anthropic: ['claude-sonnet-5-6', 'claude-sonnet-5-5', 'claude-haiku-4-5'],
  gemini: ['gemini-3.8-flash', 'gemini-2.5-flash'],
};

// Google's SDK has no type for the body itself, so this puts its parts where the SDK does. Its enums are
// strings on the wire, in either case.
const TYPES = `
import type { MessageCreateParams as anthropic } from '@anthropic-ai/sdk/resources/beta/messages';
import type { Content, GenerationConfig, Tool, ToolConfig } from '@google/genai';
import type { ResponseCreateParams as openai } from 'openai/resources/responses/responses';
type Wire<T> = T extends string ? \`\${T}\` | Lowercase<\`\${T}\`> : T extends object ? { [K in keyof T]: Wire<T[K]> } : T;
type gemini = Wire<{
  contents: Content[];
  systemInstruction?: Content;
  generationConfig?: GenerationConfig;
  tools?: Tool[];
  toolConfig?: ToolConfig;
}>;
// @ts-expect-error The check must be able to fail.
({ model: '', max_tokens: 1, messages: [], thinking: { block_binding: { prefix_mismatch_behavior: 'drop_block' } } }) satisfies anthropic;
`;

/** A tool call with its result, an image, each effort, a web search and a title. */
async function requestsTo(kind, model) {
  const mock = await startMock();
  const listed = { name: model, thinking: true, supportedGenerationMethods: ['generateContent'] };
  const answer = ({ body }) =>
    body ? undefined : Response.json({ data: [{ id: model }], models: [listed] });
  const chats = await chatting({ kind, model, baseUrl: addressOn(mock, kind), answer });
  callsTools(mock, ['remember', { fact: 'Grows quinces.' }]);
  const { chat } = await chats.ask('Look', {
    files: [{ name: 'a.png', media_type: 'image/png', bytes: PNG }],
  });
  mock.clearFixtures();
  mock.on({ predicate: () => true }, { content: 'Yes.', reasoning: 'Hm.' });
  for (const settings of [
    { effort: 'high', system: 'Be terse.', temperature: 0.5 },
    { effort: 'low', tools: { here: { web_search: true } } },
    { effort: 'none' },
  ])
    await chats.ask('More', { chat, settings });
  const messages = [{ role: 'user', content: 'A title?' }];
  await complete(chats, { chat, model: { provider: 'p', model }, messages, maxOutputTokens: 100 });
  expect(chats.sent).toHaveLength(6);
  // Anthropic's SDK has dropped the temperature, which only its older models take.
  const type = /^claude-\w+-4/.test(model) ? `${kind} & { temperature?: number }` : kind;
  return chats.sent.map(({ body }) => `(${JSON.stringify(body, null, 1)}) satisfies ${type};`);
}

test('requests have the types that the makers’ own SDKs declare', { timeout: 120_000 }, async ({ skip }) => {
  skip(Boolean(process.env.WINEPREFIX), 'The compiler is installed for Linux.');
  const lines = [TYPES];
  for (const [kind, models] of Object.entries(MODELS))
    for (const model of models) lines.push(...(await requestsTo(kind, model)));
  // Where the compiler finds the SDKs.
  const folder = mkdtempSync(join('node_modules', '.requests-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'requests.ts'), lines.join('\n'));
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: 'preserve', types: [] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['requests.ts'] }));
  const { stdout, status } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', folder], {
    encoding: 'utf8',
  });
  expect([stdout, status]).toEqual(['', 0]);
});
