import { resolve } from 'node:path';
import { differenceBy, omit, unionBy } from 'es-toolkit';
import type { CaptureTool } from '#shared/capture';
import type { Keep } from '#shared/chat/actions';
import { AGENTS } from '../../formats/agents/agent-list';
import { listChats } from '../../store/index/list';
import { chatsAbove } from '../../store/index/turns';
import type { Library } from '../../store/library/library';
import { changeEach } from '../../store/library/save';
import { raisedTo, trimWork } from '../../store/work/trim-work';
import { pathKey } from '../../system/files';
import { Places } from './places';
import { readCaptureSettings, writeCaptureSettings } from './settings';
import { addHooks, removeHooks } from './tool-hooks';
import { rootOf } from './tools';

/** Without a level, a tool that is on stays at its own. */
export async function enableCapture(library: Library, tool: CaptureTool, keep?: Keep): Promise<void> {
  const { home } = library;
  if (keep && keep !== 'words') {
    const ids = listChats(library.index, { agent: tool }, 0, -1).map(({ id }) => id);
    // One that cannot be written is reported by the pass that tries to fill it in.
    for await (const _ of changeEach(library, ids, (chat) => chat && raisedTo(keep, chat)));
  }
  await library.locked(async () => {
    const settings = readCaptureSettings(home);
    const own = settings.tools[tool] ?? { root: AGENTS[tool].defaultRoot() };
    if (keep) Object.assign(own, { keep, keepSince: new Date().toISOString() });
    try {
      await addHooks(home, tool, own);
    } finally {
      writeCaptureSettings(home, { ...settings, tools: { ...settings.tools, [tool]: own } });
    }
  });
}

export const levelOf = ({ home }: Library, tool: CaptureTool): Keep =>
  readCaptureSettings(home).tools[tool]?.keep ?? 'words';

/** How many of a tool's chats hold more than it is set to keep. */
export const countHoldingMore = (library: Library, tool: CaptureTool): number =>
  chatsAbove(library.index, tool, levelOf(library, tool)).length;

export const trimToLevel = (library: Library, tool: CaptureTool): Promise<number> =>
  trimWork(library, tool, levelOf(library, tool));

export function disableCapture(library: Library, tool: CaptureTool): Promise<void> {
  const { home } = library;
  return library.locked(async () => {
    const settings = readCaptureSettings(home);
    const root = rootOf(settings, tool);
    writeCaptureSettings(home, { ...settings, tools: omit(settings.tools, [tool]) });
    await removeHooks(home, tool, settings.tools[tool] ?? { root });
  });
}

/** Chats that were already saved stay. */
export function leaveOut(library: Library, folders: string[], isLeftOut: boolean): Promise<void> {
  const paths = folders.map((folder) => resolve(folder));
  return library.locked((library) => {
    const settings = readCaptureSettings(library.home);
    const leftOut = (isLeftOut ? unionBy : differenceBy)(settings.leftOut, paths, pathKey);
    writeCaptureSettings(library.home, { ...settings, leftOut });
    new Places(library.home).rememberLeftOut();
  });
}
