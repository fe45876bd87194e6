// Lives while capture is on, and otherwise only to answer the status page.

import { errorMessage } from '#shared/base/errors';
import type { CaptureTool, ToolStatus } from '#shared/capture';
import type { Keep } from '#shared/chat/actions';
import { CODING_AGENTS } from '#shared/chat/agents';
import { Follower } from '../../features/capture/follow';
import { resumption } from '../../features/capture/resume';
import type { CaptureSettings } from '../../features/capture/settings';
import { captureStatus } from '../../features/capture/status';
import {
  countHoldingMore,
  disableCapture,
  enableCapture,
  leaveOut,
  trimToLevel,
} from '../../features/capture/switches';
import type { Library } from '../../store/library/library';
import type { Remote } from '../../system/thread';
import { serve } from './serve';

export interface CaptureCallbacks {
  passed(madePrivate: number): void;
}

const followers = new Map<CaptureTool, Follower>();

const functions = {
  /** Starts afresh, with a full pass: a folder may have been let back in. */
  async follow(library: Library, tools: CaptureSettings['tools']): Promise<void> {
    const stopping = [...followers.values()].map((follower) => follower.stop());
    followers.clear();
    const onPass = (madePrivate: number): void => void main.passed(madePrivate);
    for (const tool of CODING_AGENTS) {
      const root = tools[tool]?.root;
      if (root) followers.set(tool, new Follower(library, tool, root, onPass));
    }
    await Promise.all(stopping);
  },
  async status(library: Library): Promise<ToolStatus[]> {
    const statuses = await captureStatus(library);
    for (const { tool, path, problems } of statuses) {
      const problem = followers.get(tool)?.problem;
      if (problem) problems.unshift({ source: path, reason: errorMessage(problem) });
    }
    return statuses;
  },
  async enable(library: Library, tool: CaptureTool, keep?: Keep): Promise<number> {
    await enableCapture(library, tool, keep);
    return countHoldingMore(library, tool);
  },
  trim: trimToLevel,
  disable: disableCapture,
  leaveOut,
  resumption,
};

export type Capturer = Remote<typeof functions>;

const main = serve<CaptureCallbacks>(functions);
