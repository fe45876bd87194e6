import { parentPort, workerData } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { Library } from '../library/library';
import type { Home } from '../system/home';

/** A worker's functions as main calls them: the worker supplies the library. */
export type Remote<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (library: Library, ...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** Offers functions of the library to the main thread, and returns the way to call it back. */
export function serve<Callbacks extends object = Record<string, never>>(
  functions: Record<string, (library: Library, ...args: never[]) => unknown>,
): BirpcReturn<Callbacks> {
  let opening: Promise<Library> | undefined;
  const open = (): Promise<Library> => {
    opening ??= Library.open(workerData as Home);
    return opening.catch((error) => {
      opening = undefined;
      throw error;
    });
  };
  const bound = Object.entries(functions).map(([name, run]) => [
    name,
    async (...args: never[]) => {
      const library = await open();
      return library.withIndex(() => run(library, ...args));
    },
  ]);
  return createBirpc<Callbacks>(Object.fromEntries(bound), {
    post: (message) => parentPort?.postMessage(message),
    on: (listener) => parentPort?.on('message', listener),
    timeout: -1,
  });
}
