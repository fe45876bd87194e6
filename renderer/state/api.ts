import type { Bridge, CallName, Events, InputOf, ResultOf } from '#shared/ipc/contract';

declare global {
  interface Window {
    backscroll: Bridge;
  }
}

/** Asks the main process. A failure's message is fit to show to the user. */
export async function call<Name extends CallName>(
  name: Name,
  ...[input]: undefined extends InputOf<Name> ? [] : [InputOf<Name>]
): Promise<ResultOf<Name>> {
  const answer = await window.backscroll.call(name, input);
  if ('error' in answer) throw new Error(answer.error);
  return answer.value as ResultOf<Name>;
}

const events = new EventTarget();

export function listenToMain(): void {
  window.backscroll.listen((name, detail) => events.dispatchEvent(new CustomEvent(name, { detail })));
}

/** Returns the function that stops listening. */
export function on<Name extends keyof Events>(
  name: Name,
  listener: (payload: Events[Name]) => void,
): () => void {
  const handle = (event: Event): void => listener((event as CustomEvent<Events[Name]>).detail);
  events.addEventListener(name, handle);
  return () => events.removeEventListener(name, handle);
}
