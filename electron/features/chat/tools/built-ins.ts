import { isNull, omitBy } from 'es-toolkit';
import { z } from 'zod';
import type { RequestChat } from '#shared/context/sections';
import { PAST_CHATS_KEY, searchesPastChats } from '#shared/tool-servers';
import type { BuiltIns, Tool, ToolResult } from '../../../models/request/tool';
import type { addLogEntries } from '../../../store/privacy/daily-log';
import type { Remote } from '../../../system/thread';
import type { PastChatPage, PastChatRequest } from '../../past-chats/past-chats';

export interface BuiltInServices extends Remote<{ addLogEntries: typeof addLogEntries }> {
  mayWriteMemory(chat: RequestChat): Promise<boolean>;
  searchPastChats(request: PastChatRequest, question: string): Promise<ToolResult>;
  readPastChat(request: PastChatRequest, reading: PastChatPage): Promise<ToolResult>;
}

export function builtInTools(services: BuiltInServices): BuiltIns {
  return async (chat) => [
    ...((await services.mayWriteMemory(chat)) ? [noteTool(services, chat)] : []),
    ...(searchesPastChats(chat.settings) ? pastChatTools(services, chat) : []),
  ];
}

function noteTool(services: BuiltInServices, { id = '', settings }: RequestChat): Tool {
  return checked({
    name: 'remember',
    label: 'Note in the daily log',
    // The instruction is here, and not in the system prompt, so that it goes only where the tool does.
    description:
      'Add a fact to the user’s daily log, which later chats read. Do this unasked when the user states a decision, a preference, or a lasting fact about themselves or their work. Never note secrets or passing details.',
    input: z.object({ fact: z.string().describe('One sentence that stands alone') }),
    async run({ fact }) {
      const provider = settings?.model?.provider ?? '';
      const noted = await services.addLogEntries({ chat: id, provider, texts: [fact] });
      return noted.length > 0 ? { content: 'Noted.', noted } : { content: 'That adds nothing to the log.' };
    },
  });
}

function pastChatTools(services: BuiltInServices, { id: from = '', settings }: RequestChat): Tool[] {
  const today = new Date().toLocaleDateString('en-GB', { dateStyle: 'full' });
  const approval = {
    // Trusting one provider with one's history says nothing about another.
    key: PAST_CHATS_KEY + settings?.model?.provider,
    question: 'What it finds goes to this chat’s provider. Private chats are left out.',
  };
  return [
    checked({
      name: 'recall',
      label: 'Search your past chats',
      description: `Get dated passages from the user’s other conversations, when they refer to something discussed before. If passages disagree, give their dates. Today is ${today}.`,
      approval,
      input: z.object({
        question: z.string().describe('A whole question. It may name a time, such as "last spring"'),
      }),
      run: ({ question }, longest) => services.searchPastChats({ from, longest }, question),
    }),
    checked({
      name: 'read_past_chat',
      label: 'Read a past chat',
      description: 'Read a conversation that recall found, from its start or from a message.',
      approval,
      input: z.object({
        id: z.string(),
        message: z.string().optional(),
        offset: z.number().min(0).optional(),
      }),
      run: (reading, longest) => services.readPastChat({ from, longest }, reading),
    }),
  ];
}

interface Definition<Input extends z.ZodType> extends Omit<Tool, 'schema' | 'run'> {
  input: Input;
  run(input: z.output<Input>, longest: number): Promise<ToolResult>;
}

/** One schema both describes and checks the arguments. */
function checked<Input extends z.ZodType>({ input, run, ...tool }: Definition<Input>): Tool {
  const { $schema, ...schema } = z.toJSONSchema(input, { io: 'input' });
  return {
    ...tool,
    schema: schema as Tool['schema'],
    async run(given, { longest }) {
      // Models often send null for what they leave out.
      const parsed = input.safeParse(omitBy(given, isNull));
      if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
      return run(parsed.data, longest);
    },
  };
}
