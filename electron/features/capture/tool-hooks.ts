// Which hooks each tool gets, so that its sessions are saved while Backscroll is closed.
import { join } from 'node:path';
import { attempt, escapeRegExp } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import type { CaptureTool, ToolStatus } from '#shared/capture';
import type { Problem } from '#shared/import-report';
import { AGENTS } from '../../formats/agents/agent-list';
import type { Home } from '../../system/home';
import { installLauncher, launcherCommand } from '../../system/launcher';
import { addHook, editSettings, type Hook, hasHook, readSettings, removeHook } from './hook';
import type { CaptureSettings } from './settings';

type ToolSettings = NonNullable<CaptureSettings['tools'][CaptureTool]>;

/** Notes in `own` what it will take to remove them again. */
export async function addHooks(home: Home, tool: CaptureTool, own: ToolSettings): Promise<void> {
  const [afterReply, atEnd] = hooksOf(tool, own.root);
  if (!afterReply) return;
  try {
    if (tool === 'codex' && (await addNotify(home, own.root))) return;
    own.hookDepth = (await addHook(home, afterReply)) ?? own.hookDepth;
    if (atEnd) own.endHookDepth = (await addHook(home, atEnd)) ?? own.endHookDepth;
  } catch (error) {
    throw coded('hookNotAdded', { path: afterReply.file, reason: errorMessage(error) });
  }
}

export async function removeHooks(home: Home, tool: CaptureTool, own: ToolSettings): Promise<void> {
  const [afterReply, atEnd] = hooksOf(tool, own.root);
  if (!afterReply) return;
  try {
    if (tool === 'codex')
      await editSettings(codexSettings(own.root), (text) => text.replace(ourNotify(home), ''), '');
    if (atEnd) await removeHook(home, atEnd, own.endHookDepth);
    await removeHook(home, afterReply, own.hookDepth);
  } catch (error) {
    throw coded('hookNotRemoved', { path: afterReply.file, reason: errorMessage(error) });
  }
}

export function hookStatus(
  home: Home,
  tool: CaptureTool,
  root: string,
): Pick<ToolStatus, 'hooked' | 'lacksHook'> & { problem?: Problem } {
  const hooks = hooksOf(tool, root);
  const [error, present] = attempt(() =>
    tool === 'codex' && ourNotify(home).test(readSettings(codexSettings(root), ''))
      ? [true]
      : hooks.map((hook) => hasHook(home, hook)),
  );
  if (present) return { hooked: present[0] ?? false, lacksHook: present.includes(false) };
  const problem = { source: hooks[0]?.file ?? root, reason: errorMessage(error) };
  return { hooked: false, lacksHook: true, problem };
}

function hooksOf(tool: CaptureTool, root: string): Hook[] {
  const { hooks } = AGENTS[tool];
  if (!hooks) return [];
  const isClaudes = tool === 'claude-code';
  // DotAIOS takes any command with the words "capture hook claude-code" for its own.
  const args = ['capture', 'notify', ...(isClaudes ? [] : [tool])];
  const file = join(root, hooks.file);
  return [hooks.afterReply, hooks.atEnd ?? []].flat().map((event) => ({ file, event, args, isClaudes }));
}

const codexSettings = (root: string): string => join(root, 'config.toml');

function notifyWords(home: Home): string[] {
  const { command, args } = launcherCommand(home, ['capture', 'notify', 'codex']);
  return [command, ...args].map((word) => JSON.stringify(word));
}

/** A formatter may have spread it over several lines. */
const ourNotify = (home: Home): RegExp =>
  new RegExp(
    `notify\\s*=\\s*\\[\\s*${notifyWords(home).map(escapeRegExp).join(',\\s*')},?\\s*\\](?:\\r?\\n)?`,
  );

/**
 * Codex runs a hook only once the user has reviewed it there, but its `notify` program at once. There can be
 * only one of those, so this returns whether it is ours.
 */
async function addNotify(home: Home, root: string): Promise<boolean> {
  await installLauncher(home);
  const withOurs = (text: string): string => {
    if (/^\s*["']?notify["']?\s*=/m.test(text)) return text;
    const line = `notify = [${notifyWords(home).join(', ')}]${text.includes('\r\n') ? '\r\n' : '\n'}`;
    // At the top, since a later line would belong to the table above it.
    return text.replace(/^\ufeff?/, (mark) => mark + line);
  };
  await editSettings(codexSettings(root), withOurs, '');
  return ourNotify(home).test(readSettings(codexSettings(root), ''));
}
