import { agentLabel } from '#shared/chat/agents';
import { activePath } from '#shared/chat/tree';
import { encodeChat } from '../../store/chats/codec';
import { readChat } from '../../store/library/save';
import { chatIdFor, openLibrary } from './open-library';
import { localDay, printResult } from './output';

export async function showCommand(prefix: string, options: { json?: boolean }): Promise<void> {
  const library = await openLibrary();
  const chat = await readChat(library, chatIdFor(library, prefix));
  printResult(options, encodeChat(chat), () =>
    [
      `${chat.title}\n${chat.id}  ${localDay(chat.date)}  ${agentLabel(chat.agent)}`,
      ...activePath(chat).map(
        ({ role, content, error }, position) => `[${position}] ${role}\n${content || (error ?? '')}`,
      ),
    ].join('\n\n'),
  );
}
