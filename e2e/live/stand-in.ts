// A model for real coding agents to talk to. It follows a script, in whichever of four wire formats it is asked.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as textOf } from 'node:stream/consumers';

/** Text is the input of a tool that takes code. */
export type ToolCall = [name: string, input: object | string];

interface Step {
  text: string;
  call?: ToolCall;
  /** The reply never ends, so that it can be interrupted. */
  hangs?: boolean;
}

const [INPUT_TOKENS, OUTPUT_TOKENS] = [1200, 34];

export class StandIn implements Disposable {
  /** The bodies of the requests since the script was set. */
  requests: string[] = [];
  private prompt = '';
  private steps: Step[] = [];
  private serial = 0;
  private readonly server = createServer(async (request, response) => {
    const body = await textOf(request);
    const [, answer] = FORMATS.find(([path]) => path.test(request.url ?? '')) ?? [];
    if (!answer || !body) return void response.writeHead(404).end('{}');
    this.requests.push(body);
    // Agents also ask for titles and the like, with no tools.
    const isTurn = body.includes(this.prompt) && /"tools":\[\{/.test(body);
    const step = (isTurn && this.steps.shift()) || { text: 'Notes' };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const events = answer(step, `call_${++this.serial}`);
    for (const event of step.hangs ? events.slice(0, 3) : events)
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    if (!step.hangs) response.end(answer === chat ? 'data: [DONE]\n\n' : '');
  });

  /** Returns its address. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Sets what the model does about a prompt, one step for each request. */
  script(prompt: string, steps: Step[]) {
    Object.assign(this, { prompt, steps, requests: [] });
  }

  [Symbol.dispose]() {
    this.server.close().closeAllConnections();
  }
}

function anthropic({ text, call }: Step, id: string) {
  const usage = { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS };
  const block = (index: number, content_block: object, delta: object) => [
    { type: 'content_block_start', index, content_block },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
  const message = {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model: 'standin',
    content: [],
    usage,
  };
  return [
    { type: 'message_start', message },
    ...block(0, { type: 'text', text: '' }, { type: 'text_delta', text }),
    ...(call
      ? block(
          1,
          { type: 'tool_use', id, name: call[0], input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call[1]) },
        )
      : []),
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function chat({ text, call }: Step, id: string) {
  const chunk = (delta: object, finish_reason: string | null = null) => ({
    id: `chatcmpl-${id}`,
    object: 'chat.completion.chunk',
    created: 1,
    model: 'standin',
    choices: [{ index: 0, delta, finish_reason }],
  });
  const tool_calls = call && [
    { index: 0, id, type: 'function', function: { name: call[0], arguments: JSON.stringify(call[1]) } },
  ];
  const usage = {
    prompt_tokens: INPUT_TOKENS,
    completion_tokens: OUTPUT_TOKENS,
    total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
  };
  return [
    chunk({ role: 'assistant', content: text }),
    chunk({ tool_calls }),
    { ...chunk({}, call ? 'tool_calls' : 'stop'), usage },
  ];
}

function responses({ text, call }: Step, id: string) {
  const output = [
    { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] },
    ...(call ? [{ type: 'custom_tool_call', call_id: id, name: call[0], input: call[1] }] : []),
  ];
  const usage = {
    input_tokens: INPUT_TOKENS,
    output_tokens: OUTPUT_TOKENS,
    total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
  };
  return [
    { type: 'response.created', response: { id } },
    ...output.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item })),
    { type: 'response.completed', response: { id, output, usage } },
  ];
}

function gemini({ text, call }: Step) {
  const parts = [{ text }, ...(call ? [{ functionCall: { name: call[0], args: call[1] } }] : [])];
  return [
    {
      candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: INPUT_TOKENS, candidatesTokenCount: OUTPUT_TOKENS },
    },
  ];
}

const FORMATS: [path: RegExp, answer: (step: Step, id: string) => Record<string, unknown>[]][] = [
  [/\/messages(\?|$)/, anthropic],
  [/\/chat\/completions$/, chat],
  [/\/responses$/, responses],
  [/:streamGenerateContent/, gemini],
];
