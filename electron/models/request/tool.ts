import type { JSONSchema7 } from 'ai';
import type { Message } from '#shared/chat/schema';
import { type RequestChat, type Section, section } from '#shared/context/sections';
import type { ModelInfo } from '#shared/models/model';
import type { Fault } from '../protocol/fault';

/** What a model is told of a tool. */
export interface ToolSpec {
  name: string;
  description?: string;
  schema: JSONSchema7;
}

export type ToolResult = Pick<Message, 'content' | 'status' | 'sources' | 'noted'>;

export interface Tool extends ToolSpec {
  /** For the user. */
  label: string;
  /** Without it the tool runs unasked. `key` is what "always allow" remembers. */
  approval?: { key: string; question: string };
  /** What it throws is shown to the model. A result past `longest` characters is cut. */
  run(input: Record<string, unknown>, limits: { signal: AbortSignal; longest: number }): Promise<ToolResult>;
}

export interface Offer {
  tools: Tool[];
  /** Why tools that the user chose are missing. */
  problems: string[];
}

/** Tools that every chat gets, if its model can spare the room. */
export type BuiltIns = (chat: RequestChat, model?: ModelInfo) => Tool[] | Promise<Tool[]>;

/** Whether every provider takes it. */
export const isToolName = (name: string): boolean => /^[a-z_][\w-]{0,63}$/i.test(name);

export const isAboutTools = ({ detail }: Fault): boolean =>
  /\btools?\b|\btool[_ -]|function[_ -]?(call|declaration|s\b)/i.test(detail);

/** Not a complaint about one call or one schema. */
export const lacksTools = (fault: Fault): boolean =>
  isAboutTools(fault) &&
  /support|requires? --|not (enabled|available|allowed|permitted|implemented)|(unknown|unrecognized) (\w+ )?(field|param|argument)/i.test(
    fault.detail,
  ) &&
  !/schema|messages?[.[]|tools[.[]\d/i.test(fault.detail);

export function toolSection(tools: ToolSpec[]): Section {
  const lines = tools.map(({ name, description, schema }) =>
    JSON.stringify({ name, description, parameters: schema }),
  );
  return section('tools', 'Tools', lines.join('\n'), tools.map(({ name }) => name).join(', '));
}
