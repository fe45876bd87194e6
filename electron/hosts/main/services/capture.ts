import { errorMessage } from '#shared/base/errors';
import { describeMadePrivate } from '#shared/capture';
import { type CaptureSettings, readCaptureSettings } from '../../../features/capture/settings';
import type { Home } from '../../../system/home';
import { refreshLauncher } from '../../../system/launcher';
import { watchSettings } from '../../../system/settings-file';
import type { CaptureCallbacks, Capturer } from '../../workers/capture-worker';
import { broadcast } from '../desktop/ipc';
import { logFailure } from '../desktop/log';
import type { LibraryThreads } from './library-threads';

const LINGER_MS = 5000;
const RESTART_MS = 30_000;

/** Keeps a worker following the tools that are on, whoever turned them on. While none is, there is no worker. */
export class Capture {
  readonly worker: Capturer;
  private isFollowing = false;
  private tell?: (notice: string) => void;

  constructor(
    private readonly home: Home,
    library: LibraryThreads,
  ) {
    const callbacks: CaptureCallbacks = {
      passed: (madePrivate) => {
        broadcast('capture.changed', null);
        if (madePrivate > 0) this.tell?.(`${describeMadePrivate(madePrivate)}. See Import and capture.`);
      },
    };
    const onCrash = (): unknown => setTimeout(() => this.followSettings(), RESTART_MS);
    this.worker = library.thread<Capturer>('capture', {
      callbacks,
      onCrash,
      idleMs: LINGER_MS,
      isNeeded: () => this.isFollowing,
    }).call;
  }

  /** `tell` reaches the window even if it is not open yet. */
  start(tell: (notice: string) => void): void {
    this.tell = tell;
    watchSettings(this.home, 'capture', () => this.followSettings());
    refreshLauncher(this.home).catch(report);
  }

  private followSettings(): void {
    try {
      const { tools } = readCaptureSettings(this.home);
      this.follow(tools);
    } catch (error) {
      this.follow({});
      broadcast('notice', errorMessage(error));
    }
    broadcast('capture.changed', null);
  }

  private follow(tools: CaptureSettings['tools']): void {
    const wasFollowing = this.isFollowing;
    this.isFollowing = Object.keys(tools).length > 0;
    if (wasFollowing || this.isFollowing) this.worker.follow(tools).catch(report);
  }
}

function report(error: unknown): void {
  logFailure('Capture', error);
}
