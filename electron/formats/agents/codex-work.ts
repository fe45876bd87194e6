// Codex may record one action twice: as the model's call with its output, and as an event or item of its own
// that says more. The two share an id, except where the model's call is a script that makes several.

import { attempt } from 'es-toolkit';
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { textsIn, written } from './message-text';
import { asCount, type ToolCall, type ToolResult, type Work } from './work';

const CALL_IN_SCRIPT = /tools\.(exec_command|apply_patch)\(\s*(?:\{[^}]*?cmd"?\s*:\s*)?("(?:[^"\\]|\\.)*")/g;
const FAILURE =
  /^(?:Script failed|apply_patch verification failed|[\w ]{0,30}(?:rejected|aborted) by user|failed )/;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m;
const VERBS: Record<string, string> = { add: 'Add', delete: 'Delete' };

export class CodexWork {
  /** The calls whose own events have told how they ended. */
  private readonly settled = new Set<string | undefined>();
  private script?: { id?: string; text: string; settledBefore: number };
  private hasItems = false;
  private hasUsageRecords = false;

  constructor(private readonly work: Work) {}

  /** Returns whether the record mattered. */
  add(record: Loose, payload: Loose, model?: string): boolean {
    // A rollout that numbers its lines has items, though a subagent's copy of its parent's turns leaves them out.
    this.hasItems ||= 'ordinal' in record;
    const id = asText(payload.call_id);
    const type = record.type === 'token_usage_record' ? record.type : payload.type;
    switch (type) {
      case 'token_usage_record':
        this.hasUsageRecords = true;
        return this.used(payload.usage, model, asText(payload.response_id));
      case 'token_count': {
        const { last_token_usage, total_token_usage } = asRecord(payload.info);
        // It is repeated until the total moves on.
        return !this.hasUsageRecords && this.used(last_token_usage, model, JSON.stringify(total_token_usage));
      }
      case 'function_call':
      case 'custom_tool_call': {
        const input = payload.arguments ?? payload.input;
        if (payload.name !== 'exec') return this.work.call({ id, name: written(payload.name), input });
        this.script = { id, text: written(input), settledBefore: this.settled.size };
        return true;
      }
      case 'local_shell_call':
        return this.work.call({ id, name: 'shell', input: payload.action });
      case 'function_call_output':
      case 'custom_tool_call_output':
        if (this.script && this.script.id === id) return this.endScript(resultIn(payload.output));
        return !this.settled.has(id) && this.work.result(id, resultIn(payload.output));
      case 'web_search_call':
        return !this.hasItems && this.settle('websearch', asText(payload.id), payload);
      case 'item_completed': {
        const item = asRecord(payload.item);
        this.hasItems = true;
        return this.settle(written(item.type).toLowerCase(), asText(item.id), item);
      }
      default:
        return typeof type === 'string' && this.settle(type, id, payload);
    }
  }

  private settle(type: string, id: string | undefined, event: Loose): boolean {
    const subagent = asText(event.agent_thread_id ?? event.new_thread_id);
    if (subagent) return this.work.delegated(id, subagent);
    const call = callIn(type, event);
    if (!call) return false;
    this.settled.add(id);
    this.work.call({ ...call, id });
    // Codex reads files with the shell, and works out which.
    const paths = asRecords(event.parsed_cmd).flatMap((each) => (each.type === 'read' && each.path) || []);
    if (paths.length > 0 && !event.exit_code)
      this.work.call({ id: `${id} read`, name: 'read', input: { paths }, result: {} });
    return true;
  }

  /** What a script did is taken from its text only if Codex has no record of its own. */
  private endScript(result: ToolResult): boolean {
    const { id, text = '', settledBefore } = this.script ?? {};
    this.script = undefined;
    if (this.settled.size !== settledBefore || (this.hasItems && !result.failed)) return true;
    for (const { 1: name = '', 2: argument = '', index } of text.matchAll(CALL_IN_SCRIPT))
      this.work.call({ id: `${id} ${index}`, name, input: attempt(() => JSON.parse(argument))[1], result });
    return true;
  }

  private used(usage: unknown, model?: string, response?: string): boolean {
    const { input_tokens: input, output_tokens: output, cached_input_tokens: cached } = asRecord(usage);
    return this.work.used({ input, output, cached, model }, response);
  }
}

function callIn(type: string, event: Loose): ToolCall | undefined {
  const failed = event.status === 'failed' || event.status === 'declined' || event.success === false;
  switch (type) {
    case 'commandexecution':
    case 'exec_command_end': {
      // The person ran it.
      if (event.source === 'user_shell') return undefined;
      const parsed = asRecords(event.parsed_cmd);
      const onlyReads = !event.exit_code && parsed.length > 0 && parsed.every((each) => each.type === 'read');
      const output = onlyReads ? undefined : asText(event.aggregated_output);
      const result = { failed, exit: asCount(event.exit_code), output };
      return { name: 'shell', input: { command: event.command }, result };
    }
    case 'filechange':
    case 'patch_apply_end': {
      const files = Object.entries(asRecord(event.changes)).map(patchOf);
      const input = ['*** Begin Patch', ...files].join('\n');
      const result = { failed, output: asText(event.stderr) };
      return files.length > 0 ? { name: 'apply_patch', input, result } : undefined;
    }
    case 'mcptoolcall':
    case 'mcp_tool_call_end': {
      const { server, tool, arguments: input } = { ...event, ...asRecord(event.invocation) };
      const { Ok = event.result, Err } = asRecord(event.result);
      const { content, isError } = asRecord(Ok);
      const result = { failed: failed || Boolean(Err || isError), output: asText(Err) ?? textOf(content) };
      return { name: `mcp__${written(server)}__${written(tool)}`, input, result };
    }
    case 'websearch':
    case 'extension': {
      const { url, query, queries } = asRecord(event.action);
      const input = url ?? query ?? queries ?? event.query;
      return input ? { name: url ? 'fetch' : 'web_search', input, result: { failed } } : undefined;
    }
  }
}

function patchOf([path, change]: [string, unknown]): string {
  const { type, content, unified_diff, move_path } = asRecord(change);
  const whole = asText(content)
    ?.trimEnd()
    .replace(/^/gm, type === 'delete' ? '-' : '+');
  const moved = move_path && `*** Move to: ${written(move_path)}`;
  const heading = `*** ${VERBS[written(type)] ?? 'Update'} File: ${path}`;
  return [heading, moved, asText(unified_diff) ?? whole].filter(Boolean).join('\n');
}

const textOf = (content: unknown): string => textsIn([content].flat(), () => true).join('\n');

/** A command's output comes as JSON, or under a few lines about how it ended. */
function resultIn(given: unknown): ToolResult {
  const text = textOf(given);
  const { output, metadata } = asRecord(text.startsWith('{"output"') && attempt(() => JSON.parse(text))[1]);
  if (typeof output === 'string') return { output, exit: asCount(asRecord(metadata).exit_code) };
  const heading = /^(?:.*\n){1,6}?Output:\n/.exec(text.slice(0, 400))?.[0] ?? '';
  const exit = Number(EXIT_CODE.exec(heading)?.[1] ?? 0);
  return { output: text.slice(heading.length), exit, failed: FAILURE.test(text) };
}
