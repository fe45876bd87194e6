import { isAbsolute } from 'node:path';
import type { Resumption } from '#shared/capture';
import { CODING_AGENTS } from '#shared/chat/agents';
import type { Chat } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import { buildContext } from '#shared/context/build-context';
import { outlineOf } from '#shared/context/outline';
import { AGENTS } from '../../formats/agents/agent-list';
import type { Library } from '../../store/library/library';
import { readChat } from '../../store/library/save';
import { seenBy, titleWithoutSecrets, withoutSecrets } from '../../store/privacy/visibility';
import type { Home } from '../../system/home';
import { powerShellWord, shellWord } from '../../system/launcher';
import { readCaptureSettings } from './settings';
import { rootOf, scanTool } from './tools';

export async function resumption(library: Library, id: string): Promise<Resumption> {
  const chat = await readChat(library, id);
  const seen = seenBy(library, 'hand-over', chat);
  const text = await withoutSecrets(handOver({ ...seen, title: await titleWithoutSecrets(seen) }));
  return { resumeCommand: resumeCommand(library.home, chat), handOver: text };
}

/** The id and the folder come from a transcript, and the command will be pasted into a terminal. */
function resumeCommand(home: Home, { agent, source_id: id = '', cwd = '' }: Chat): string | undefined {
  const tool = CODING_AGENTS.find((each) => each === agent);
  if (!tool || !/^\w[\w.-]*$/.test(id)) return undefined;
  const { pathHolds, resume } = AGENTS[tool];
  const { transcripts } = scanTool(tool, rootOf(readCaptureSettings(home), tool));
  if (!transcripts.some((path) => path.includes(pathHolds?.(id) ?? id))) return undefined;
  // fish reads a backslash inside single quotes as an escape.
  const isWindows = process.platform === 'win32';
  if (!isAbsolute(cwd) || /\p{Cc}/u.test(cwd) || (!isWindows && cwd.includes('\\'))) return resume(id);
  return isWindows
    ? `cd -LiteralPath ${powerShellWord(cwd)}; ${resume(id)}`
    : `cd ${shellWord(cwd)} && ${resume(id)}`;
}

function handOver(chat: Chat): string {
  const inFocus = new Set(buildContext({ ...outlineOf(chat), summaries: [] }).send);
  const turns = activePath(chat)
    .filter(
      ({ id, role, content }) => inFocus.has(id) && content && (role === 'user' || role === 'assistant'),
    )
    .map(({ role, content }) => `## ${role === 'user' ? 'User' : 'Assistant'}\n\n${content}`);
  const place = chat.cwd ? ` in ${chat.cwd}` : '';
  const opening = `This is an earlier session${place}, without its tool calls. Read it, check the files as they are now, and carry on from where it ends.`;
  return [opening, ...turns].join('\n\n');
}
