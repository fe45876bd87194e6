import { resolve } from 'node:path';
import { omit, union, without } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import type { CaptureTool } from '#shared/capture';
import type { Library } from '../../store/library/library';
import { addHook, hookFile, removeHook } from './hook';
import { Places } from './places';
import { readCaptureSettings, writeCaptureSettings } from './settings';
import { rootOf, TOOLS } from './tools';

export const HOOKED_TOOL = 'claude-code';

export function enableCapture(library: Library, tool: CaptureTool): Promise<void> {
  const { home } = library;
  return library.locked(async () => {
    const settings = readCaptureSettings(home);
    const own = settings.tools[tool] ?? { root: TOOLS[tool].defaultRoot() };
    try {
      if (tool === HOOKED_TOOL) own.hookDepth = (await addHook(home, own.root)) ?? own.hookDepth;
    } catch (error) {
      throw coded('hookNotAdded', { path: hookFile(own.root), reason: errorMessage(error) });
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
    try {
      if (tool === HOOKED_TOOL) await removeHook(home, root, settings.tools[tool]?.hookDepth);
    } catch (error) {
      throw coded('hookNotRemoved', { path: hookFile(root), reason: errorMessage(error) });
    }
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
