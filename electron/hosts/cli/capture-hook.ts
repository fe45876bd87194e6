// What a coding agent's hook runs. The agent waits for `notify`, which only starts `settle` and leaves.

import { spawn } from 'node:child_process';
import { isAbsolute, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { asRecord, asText } from '#shared/base/json';
import type { CaptureTool } from '#shared/capture';
import { stampOf } from '../../system/files';
import { expandTilde, findHome } from '../../system/home';
import { ownCommand } from '../../system/install';

/** The reply is often written to the transcript only after the hook has run. */
const LOOK_AGAIN_MS = [0, 250, 250, 500, 500, 500, 1000, 1000, 2000, 2000, 4000];

/** Prints nothing and never fails, whatever it is given. Codex's `notify` has its `notice` as an argument. */
export async function notifyCommand(tool: string, notice?: string): Promise<void> {
  const told = asRecord(
    await (notice ? json(Readable.from(notice)) : json(process.stdin)).catch(() => undefined),
  );
  const path = asText(told.transcript_path);
  const session = path?.match(/\.jsonl?$/)
    ? resolve(expandTilde(path))
    : /^\w[\w-]+$/.exec(asText(told['thread-id']) ?? '')?.[0];
  if (!session || session.includes('\0')) return;
  const [program, ...args] = ownCommand();
  spawn(program, [...args, 'capture', 'settle', session, tool], {
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', () => {})
    .unref();
}

/** `session` is a transcript's path, or an id. */
export async function settleCommand(session: string, tool: CaptureTool): Promise<void> {
  const { readCaptureSettings } = await import('../../features/capture/settings');
  const own = readCaptureSettings(findHome()).tools[tool];
  if (!own) return;
  const { capturePass } = await import('../../features/capture/pass');
  const { scanTool } = await import('../../features/capture/tools');
  const library = await (await import('./open-library')).openLibrary();
  const paths = isAbsolute(session)
    ? [session]
    : scanTool(tool, own.root).transcripts.filter((path) => path.includes(session));
  let seen = '';
  for (const delay of LOOK_AGAIN_MS) {
    await sleep(delay);
    const stamps = paths.map(stampOf).join('');
    if (stamps !== seen)
      await capturePass(
        library,
        paths.map((path) => ({ tool, path })),
      );
    seen = stamps;
  }
}
