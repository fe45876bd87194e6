// Ollama can lose its only slot when a client leaves just as a token is ready, and then answers nobody until the
// model is unloaded (ollama/ollama#17131). Silence alone proves nothing, as a long chat takes minutes to read.
// So after leaving we ask for one token that a sound server has ready at once.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { ConnectedModel } from '../protocol/connection';
import { accepted, fetchJson } from './http';

const PATIENCE_MS = 5000;
const POLL_MS = 100;

const loaded = z.object({ models: z.array(z.object({ name: z.string() })) });

interface ChatBody {
  messages: unknown[];
  options?: object;
}

/** By address and model. */
const checks = new Map<string, Promise<void>>();

/** Asks for a reply. If that is stopped, sees to it that the next one can be answered. */
export async function fetchChat(
  model: ConnectedModel,
  url: Parameters<typeof fetch>[0],
  init: RequestInit & { signal: AbortSignal },
  body: ChatBody,
): Promise<Response> {
  const { signal } = init;
  const key = `${model.provider.baseUrl} ${model.info.id}`;
  const post = async (json: object, signal: AbortSignal): Promise<Response> =>
    accepted(await model.fetch(url, { ...init, body: JSON.stringify(json), signal }));
  const stopped = Promise.withResolvers<void>();
  signal.addEventListener('abort', () => stopped.resolve(), { once: true });
  if (!signal.aborted) await Promise.race([checks.get(key), stopped.promise]);
  signal.throwIfAborted();

  // Once a reply has begun its prompt is in Ollama's cache, from which any other prompt would push it.
  let quick: ChatBody = { ...body, messages: [{ role: 'user', content: 'Hi' }] };
  const check = (): void =>
    void checks.set(
      key,
      freeSlot(model, post, quick).catch(() => {}),
    );
  const end = (): void => signal.removeEventListener('abort', check);
  signal.addEventListener('abort', check, { once: true });
  try {
    const response = await post(body, signal);
    quick = body;
    return new Response(response.body?.pipeThrough(new TransformStream({ flush: end })), response);
  } catch (error) {
    end();
    throw error;
  }
}

async function freeSlot(
  model: ConnectedModel,
  post: (json: object, signal: AbortSignal) => Promise<Response>,
  quick: ChatBody,
): Promise<void> {
  const { id } = model.info;
  async function isLoaded(): Promise<boolean> {
    const { models } = await fetchJson(model, 'api/ps', loaded);
    return models.some(({ name }) => name === id || name === `${id}:latest`);
  }
  // Nor are the models in Ollama's cloud, where a request costs money.
  if (!(await isLoaded())) return;
  const patience = AbortSignal.timeout(PATIENCE_MS);
  await post({ ...quick, stream: false, options: { ...quick.options, num_predict: 1 } }, patience)
    .then((response) => response.text())
    .catch(() => {});
  if (!patience.aborted) return;

  // Ollama first lets the replies in hand finish, so one that only keeps the slot busy comes to no harm.
  await post({ model: id, keep_alive: 0 }, AbortSignal.timeout(PATIENCE_MS));
  // A request that came before the model is gone would keep it loaded.
  for (let waited = 0; waited < PATIENCE_MS && (await isLoaded()); waited += POLL_MS) await sleep(POLL_MS);
}
