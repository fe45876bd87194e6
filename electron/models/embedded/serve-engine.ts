import { createBirpc } from 'birpc';
import { inspect } from './inspect';
import type { AppFunctions, Channel, EngineFunctions } from './protocol';
import { Runner } from './runner';

/** The engine's end of the channel. */
export function serveEngine(channel: Channel): void {
  const runner = new Runner();
  let current: AbortController | undefined;
  const functions: EngineFunctions = {
    inspect,
    generate(generation) {
      current = new AbortController();
      return runner.generate(generation, (piece) => void app.hear(piece), current.signal);
    },
    stop: () => current?.abort(new Error('Stopped.')),
  };
  const app = createBirpc<AppFunctions, EngineFunctions>(functions, { ...channel, eventNames: ['hear'] });
}
