// Search by meaning in the window: the download, and when the library may be embedded.

import { app, powerMonitor, webContents } from 'electron';
import { throttle } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import type { Handlers } from '#shared/ipc/call';
import type { meaningCalls } from '#shared/ipc/meaning';
import type { Progress } from '#shared/models/local';
import { meaningChoice } from '../../../features/meaning/with-meaning';
import { hubAddress } from '../../../models/embedded/download';
import { watchSettings } from '../../../system/settings-file';
import { afterStart } from '../desktop/after-start';
import { broadcast, broadcasts } from '../desktop/ipc';
import { logFailure } from '../desktop/log';
import { systemFetch } from '../services/providers';
import type { Services } from '../services/services';

/** A chat that is being written to is embedded once it has been still for this long. */
const SETTLE_MS = 5000;
/** How long after a key, or a word of a reply, embedding goes on. */
const GIVE_WAY_MS = 1500;

export function meaningHandlers({ home, library: { reader } }: Services): Handlers<typeof meaningCalls> {
  let enabling: AbortController | undefined;
  let download: Progress | undefined;
  let problem: string | undefined;
  let isOn = false;
  const tell = throttle(() => broadcast('meaning.changed', null), 200);
  const report = (error: unknown): void => logFailure('Search by meaning', error);

  function steer(): void {
    const wasOn = isOn;
    isOn = meaningChoice(home) === true;
    if (isOn || wasOn) reader.embedInBackground(isOn && !powerMonitor.isOnBatteryPower()).catch(report);
    tell();
  }

  async function enable(signal: AbortSignal): Promise<void> {
    const { enableMeaning } = await import('../../../features/meaning/switch');
    const onProgress = (progress: Progress): void => {
      if (!signal.aborted) download = progress;
      tell();
    };
    await enableMeaning(home, { hub: { address: hubAddress(), fetch: systemFetch }, signal, onProgress });
  }

  void afterStart().then(() => {
    const giveWay = throttle(() => isOn && reader.giveWay(GIVE_WAY_MS).catch(report), GIVE_WAY_MS / 3, {
      edges: ['leading'],
    });
    for (const page of webContents.getAllWebContents()) page.on('before-input-event', giveWay);
    app.on('web-contents-created', (_, page) => page.on('before-input-event', giveWay));
    broadcasts.on('reply.delta', giveWay);
    const steerSoon = throttle(steer, SETTLE_MS, { edges: ['trailing'] });
    broadcasts.on('library.changed', () => isOn && steerSoon());
    powerMonitor.on('on-ac', steer).on('on-battery', steer);
    watchSettings(home, 'meaning', steer);
  });

  return {
    async 'meaning.state'() {
      const state = await reader.meaningState();
      return {
        ...state,
        download,
        problem: problem ?? state.problem,
        isOnBattery: powerMonitor.isOnBatteryPower(),
      };
    },
    async 'meaning.choose'({ enabled }) {
      problem = undefined;
      if (!enabled) {
        // At once, though it may take a while to end, so that it can be turned on again meanwhile.
        enabling?.abort();
        [enabling, download] = [undefined, undefined];
        (await import('../../../features/meaning/switch')).disableMeaning(home);
      } else if (!enabling) {
        enabling = new AbortController();
        const { signal } = enabling;
        download = { done: 0, total: 0 };
        tell();
        await enable(signal).catch((error) => {
          if (!signal.aborted) problem = errorMessage(error);
        });
        if (!signal.aborted) [enabling, download] = [undefined, undefined];
      }
      steer();
    },
    'meaning.warm': () => reader.warmMeaning(),
    'meaning.search': ({ query, limit }) => reader.searchByMeaning(query, limit),
    'meaning.recall': (request) => reader.recall({ ...request, namesSpeaker: true }),
    'meaning.related': ({ id, title }) => reader.relatedChats(id, title),
  };
}
