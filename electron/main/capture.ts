import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { debounce } from 'es-toolkit';
import { describeMadePrivate } from '#shared/capture';
import { errorMessage } from '#shared/text';
import { type CaptureSettings, readCaptureSettings, SETTINGS_FILE } from '../import/capture/settings';
import type { Home } from '../system/home';
import { refreshLauncher } from '../system/launcher';
import type { CaptureCallbacks, Capturer } from '../workers/capture-worker';
import { type Thread, thread } from '../workers/thread';
import { broadcast } from './ipc';
import { logFailure } from './log';
import { watchConfig } from './watch-config';

const LINGER_MS = 5000;
const RESTART_MS = 30_000;

/** Keeps a worker following the tools that are on, whoever turned them on. While none is, there is no worker. */
export class Capture {
  private readonly worker: Thread<Capturer>;
  private isFollowing = false;
  private calls = 0;
  private tell?: (notice: string) => void;
  private readonly rest = debounce(() => {
    if (!this.isFollowing && this.calls === 0) void this.worker.stop();
  }, LINGER_MS);

  constructor(private readonly home: Home) {
    const callbacks: CaptureCallbacks = {
      passed: (madePrivate) => {
        broadcast('capture.changed', null);
        if (madePrivate > 0) this.tell?.(`${describeMadePrivate(madePrivate)}. See Import and capture.`);
      },
    };
    this.worker = thread('capture-worker', home, callbacks, () => setTimeout(() => this.obey(), RESTART_MS));
  }

  /** `tell` reaches the window even if it is not open yet. */
  start(tell: (notice: string) => void): void {
    this.tell = tell;
    watchConfig(this.home, SETTINGS_FILE, () => this.obey());
    refreshLauncher(this.home).catch(report);
    if (existsSync(join(this.home.config, SETTINGS_FILE))) this.obey();
  }

  async ask<Result>(request: (worker: Capturer) => Promise<Result>): Promise<Result> {
    this.calls++;
    try {
      return await request(this.worker.call);
    } finally {
      this.calls--;
      this.rest();
    }
  }

  private obey(): void {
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
    if (wasFollowing || this.isFollowing) this.ask((worker) => worker.follow(tools)).catch(report);
  }
}

function report(error: unknown): void {
  logFailure('Capture', error);
}
