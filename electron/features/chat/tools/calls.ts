import { isPlainObject } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import type { Message } from '#shared/chat/schema';
import type { Approval, LiveReply } from '#shared/reply';
import type { Tool, ToolResult } from '../../../models/request/tool';
import { randomId } from '../../../system/hash';
import type { Toolbox } from './toolbox';

type Call = NonNullable<Message['tool_calls']>[number];

interface Caller {
  tools: Tool[];
  longestResult: number;
  toolbox: Toolbox;
  signal: AbortSignal;
  /** Resolves once the reply's state would survive a crash. */
  onProgress(): Promise<void>;
  /** The user's answer to `reply.calling`. */
  approval(): Promise<Approval>;
}

const NOT_MADE: ToolResult = {
  status: 'stopped',
  content: 'The reply was stopped before this call was made.',
};
const UNFINISHED: ToolResult = {
  status: 'interrupted',
  content: 'The reply was stopped during this call, which may or may not have taken effect.',
};
const DENIED: ToolResult = { status: 'stopped', content: 'The user did not allow this call.' };

/** Makes a step's calls in order, and gives each a result, however it ends. */
export async function makeCalls(reply: LiveReply, caller: Caller): Promise<void> {
  const calls = reply.message.tool_calls ?? [];
  let parent = reply.message.id;
  const frames = calls.map((call) => {
    const frame = { id: randomId(), parent, role: 'tool' as const, name: call.name, tool_call_id: call.id };
    parent = frame.id;
    return { call, frame };
  });
  const results: Message[] = frames.map(({ frame }) => ({ ...frame, ...NOT_MADE }));
  reply.results = results;

  for (const [position, { call, frame }] of frames.entries()) {
    const record = (outcome: ToolResult): Promise<void> => {
      const content = cut(outcome.content, caller.longestResult);
      results[position] = { ...frame, ...outcome, content, time: new Date().toISOString() };
      return caller.onProgress();
    };
    await caller.onProgress();
    if (caller.signal.aborted) break;
    const outcome = await outcomeOf(call, reply, caller, () => record(UNFINISHED)).catch(
      (error): ToolResult =>
        caller.signal.aborted ? UNFINISHED : { status: 'failed', content: errorMessage(error) },
    );
    reply.calling = undefined;
    await record(outcome);
  }
}

async function outcomeOf(
  call: Call,
  reply: LiveReply,
  { tools, toolbox, signal, approval, longestResult }: Caller,
  onStart: () => Promise<void>,
): Promise<ToolResult> {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) throw coded('noSuchTool', { name: call.name });
  const input = JSON.parse(call.arguments);
  if (!isPlainObject(input)) throw coded('argumentsNotObject');

  // Not the model's id, which some servers repeat: an answer to one call must never fit the next.
  const calling = { id: randomId(), name: tool.name, label: tool.label, arguments: call.arguments };
  if (tool.approval && !toolbox.isAllowed(tool.approval.key)) {
    reply.calling = { ...calling, question: tool.approval.question };
    const answer = await approval();
    if (answer === 'deny') return signal.aborted ? NOT_MADE : DENIED;
    if (answer === 'always') toolbox.allow(tool.approval.key);
  }
  reply.calling = calling;
  await onStart();
  return signal.aborted ? NOT_MADE : tool.run(input, { signal, longest: longestResult });
}

function cut(text: string, longest: number): string {
  if (text.length <= longest) return text;
  return `${text.slice(0, longest).toWellFormed()}\n[${plural(text.length - longest, 'more character')} left out.]`;
}
