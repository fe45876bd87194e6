import { resolve } from 'node:path';
import { omit, union, without } from 'es-toolkit';
import type { CaptureTool } from '#shared/capture';
import { AGENTS } from '../../formats/agents/agent-list';
import type { Library } from '../../store/library/library';
import { Places } from './places';
import { readCaptureSettings, writeCaptureSettings } from './settings';
import { addHooks, removeHooks } from './tool-hooks';
import { rootOf } from './tools';

export function enableCapture(library: Library, tool: CaptureTool): Promise<void> {
  const { home } = library;
  return library.locked(async () => {
    const settings = readCaptureSettings(home);
    const own = settings.tools[tool] ?? { root: AGENTS[tool].defaultRoot() };
    try {
      await addHooks(home, tool, own);
    } finally {
      writeCaptureSettings(home, { ...settings, tools: { ...settings.tools, [tool]: own } });
    }
  });
}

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
    const leftOut = isLeftOut ? union(settings.leftOut, paths) : without(settings.leftOut, ...paths);
    writeCaptureSettings(library.home, { ...settings, leftOut });
    new Places(library.home).rememberLeftOut();
  });
}
