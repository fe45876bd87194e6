// Timing inside a page, where the driver's round trips do not count.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { sumBy } from 'es-toolkit';
import type { Running } from '../support/user';
import { record } from './report';

export const FRAME_MS = 1000 / 60;
export const SMOOTH = { task: 50, dropped: 1 };
export const PATIENCE_MS = 120_000;

/** From the next key, text or click to the end of the first frame in which `isDone` holds. It runs in the page. */
export async function toPaint<Argument>(
  page: Page,
  act: () => Promise<unknown>,
  isDone: (argument: Argument) => unknown,
  argument?: Argument,
): Promise<number> {
  await page.evaluate(`void (globalThis.painted = new Promise((resolve) => {
    const stop = new AbortController();
    const start = ({ timeStamp }) => {
      stop.abort();
      const look = () => (${isDone})(${JSON.stringify(argument)})
        ? scheduler.postTask(() => resolve(performance.now() - timeStamp), { priority: 'user-blocking' })
        : requestAnimationFrame(look);
      requestAnimationFrame(look);
    };
    for (const type of ['keydown', 'beforeinput', 'click']) addEventListener(type, start, { capture: true, signal: stop.signal });
  }))`);
  await act();
  const late = () => Promise.reject(new Error(`The page never showed ${JSON.stringify(argument)}.`));
  return Promise.race([page.evaluate<number>('painted'), sleep(PATIENCE_MS, 0, { ref: false }).then(late)]);
}

/** Until some element that a selector finds is visible, with text that matches. */
export function toShow(
  page: Page,
  act: () => Promise<unknown>,
  selector: string,
  text = /./,
): Promise<number> {
  const isShown = ([selector, pattern]: string[]): boolean =>
    [...document.querySelectorAll(selector)].some(
      (each) =>
        new RegExp(pattern).test(each.textContent) && each.checkVisibility({ visibilityProperty: true }),
    );
  return toPaint(page, act, isShown, [selector, text.source]);
}

/** Makes one of the page's own calls, for work whose end nothing on screen marks exactly. */
export async function callFrom(page: Page, name: string, input?: object) {
  const answer = await page.evaluate(([name, input]) => window.backscroll.call(name, input), [name, input]);
  if ('error' in answer) throw new Error(answer.error);
  return answer.value;
}

/** Watches both threads while some work goes on, and records the longest task and the frames dropped. */
export async function recordSmoothness(
  { app, page }: Running,
  name: string,
  limits: { task: number; dropped: number },
  work: () => Promise<unknown>,
): Promise<void> {
  const main = await app.evaluateHandle(() => {
    const delays = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 5 });
    delays.enable();
    return delays;
  });
  const seen = await page.evaluateHandle(() => {
    const seen = { frames: [], longest: 0, isOver: false };
    new PerformanceObserver((list) => {
      seen.longest = Math.max(seen.longest, ...list.getEntries().map(({ duration }) => duration));
    }).observe({ type: 'longtask' });
    requestAnimationFrame(function note(time) {
      seen.frames.push(time);
      if (!seen.isOver) requestAnimationFrame(note);
    });
    return seen;
  });
  await work();
  const { frames, longest } = await seen.evaluate((each) => Object.assign(each, { isOver: true }));
  const inMain = await main.evaluate((delays) => delays.disable() && delays.max / 1e6);
  const missed = sumBy(frames.slice(1), (time, at) =>
    Math.max(0, Math.round((time - frames[at]) / FRAME_MS) - 1),
  );
  record(`${name}: longest task`, Math.max(longest, inMain), 'ms', { atMost: limits.task });
  record(`${name}: frames dropped`, (100 * missed) / (frames.length + missed), '%', {
    atMost: limits.dropped,
  });
}
