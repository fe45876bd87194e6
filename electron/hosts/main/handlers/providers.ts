import type { Handlers } from '#shared/ipc/call';
import type { providerCalls } from '#shared/ipc/providers';
import { listModels } from '../../../models/models';
import type { Services } from '../services/services';

export function providerHandlers({ providers, models, ledger }: Services): Handlers<typeof providerCalls> {
  return {
    'providers.list': () => providers.list(),
    'providers.save': ({ provider, key }) => providers.save(provider, key),
    'providers.keepKey': ({ id, isKept }) => providers.keepKey(id, isKept),
    'providers.remove': ({ id }) => providers.remove(id),
    'providers.test': ({ provider, key }) => listModels(providers.connectTo(provider, key)),
    'providers.models': ({ id }) => models.list(id),
    'providers.describe': (choice) => models.describe(choice),
    'providers.spend': () => ledger.spend(),
  };
}
