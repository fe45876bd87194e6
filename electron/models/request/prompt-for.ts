import type { ChatRequest } from '#shared/context/request';
import type { ConnectedModel } from '../protocol/connection';
import { adapterFor } from '../providers/adapters';
import type { ImageAccess } from './images';
import { type ModelPrompt, toModelPrompt } from './model-messages';

/** A request in the form in which this model gets it. */
export async function promptFor(
  { info, provider }: ConnectedModel,
  request: ChatRequest,
  read: ImageAccess['read'],
  {
    hasTools,
    isStateless,
    ...images
  }: { hasTools: boolean; isStateless?: boolean } & Pick<ImageAccess, 'omitsEarlier' | 'onOmitted'>,
): Promise<ModelPrompt> {
  const adapter = await adapterFor(provider);
  const takesState = adapter.takesState?.(info, request.settings.effort) !== false;
  return toModelPrompt(
    request,
    {
      ...images,
      read,
      accepts: (type) => info.seesImages !== false && !adapter.unreadImages?.includes(type),
    },
    {
      provider: provider.id,
      model: info.id,
      hasTools,
      stateOf: isStateless ? 'none' : takesState ? 'all' : 'this-turn',
    },
  );
}
