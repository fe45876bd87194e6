import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { scratchLibrary } from '../../store/test-support';

/** How a command that resumes a session begins, for a folder with a plain name. */
export const goingTo = (folder) =>
  process.platform === 'win32' ? `cd -LiteralPath '${folder}';` : `cd ${folder} &&`;

/** A scratch library, with the tools' folders beside it. */
export async function scratchMachine() {
  const scratch = await scratchLibrary();
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, scratch.folder);
  vi.stubEnv('APPDATA', undefined);
  vi.stubEnv('CLAUDE_CONFIG_DIR', join(scratch.folder, '.claude'));
  vi.stubEnv('CODEX_HOME', join(scratch.folder, '.codex'));
  vi.stubEnv('GEMINI_CLI_HOME', scratch.folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const texts = async () =>
    (await scratch.chats()).map((chat) => activePath(chat).map(({ content }) => content));
  return { ...scratch, texts };
}
