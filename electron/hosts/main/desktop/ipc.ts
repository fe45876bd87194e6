import { EventEmitter } from 'node:events';
import { ipcMain, type WebContents } from 'electron';
import { errorMessage } from '#shared/base/errors';
import type { Handlers } from '#shared/ipc/call';
import { type Answer, type CallName, type Calls, calls, type Events } from '#shared/ipc/contract';
import { logFailure } from './log';
import { isOurPage } from './pages';

type Send = <Name extends keyof Events>(name: Name, payload: Events[Name]) => void;

/** The pages that have said that they are listening. */
const listening = new Set<WebContents>();
const waiting = new WeakMap<WebContents, [keyof Events, unknown][]>();

/** Lets the main process hear what the windows are told. */
export const broadcasts = new EventEmitter<{ [Name in keyof Events]: [Events[Name]] }>();

export const broadcast: Send = (name, payload) => {
  for (const page of listening) page.send('event', name, payload);
  (broadcasts as EventEmitter).emit(name, payload);
};

/** Sends to one page, as soon as it is listening. */
export function sendTo<Name extends keyof Events>(
  page: WebContents,
  name: Name,
  payload: Events[Name],
): void {
  if (listening.has(page)) page.send('event', name, payload);
  else waiting.set(page, [...(waiting.get(page) ?? []), [name, payload]]);
}

function startSending(page: WebContents): void {
  listening.add(page);
  const stop = (): boolean => listening.delete(page);
  page.once('destroyed', stop).once('render-process-gone', stop);
  // The page made its first requests before it was listening, and may have missed news since.
  page.send('event', 'library.changed', { type: 'everything' });
  for (const [name, payload] of waiting.get(page) ?? []) page.send('event', name, payload);
  waiting.delete(page);
}

/** Answers the contract's calls, from our own pages and with valid payloads only. */
export function serveCalls(handlers: Omit<Handlers<Calls>, 'window.ready'>): void {
  ipcMain.handle('call', async (event, name: CallName, input: unknown): Promise<Answer> => {
    if (!isOurPage(event.senderFrame) || !Object.hasOwn(calls, name))
      return { error: 'That request is not allowed.' };
    const parsed = calls[name].input.safeParse(input);
    if (!parsed.success) return { error: parsed.error.issues.map(({ message }) => message).join(' ') };
    try {
      if (name === 'window.ready') return { value: startSending(event.sender) };
      return {
        value: await (handlers[name] as (input: unknown, page: WebContents) => unknown)(
          parsed.data,
          event.sender,
        ),
      };
    } catch (error) {
      logFailure(name, error);
      return { error: errorMessage(error) };
    }
  });
}
