import { z } from 'zod';
import { type ModelInfo, type ProviderStatus, provider } from '../settings';
import { nothing, takes } from './call';

/** Without `key`, the stored one is kept; an empty one removes it. */
const providerForm = z.object({ provider, key: z.string().trim().optional() });

export const providerCalls = {
  'providers.list': takes(nothing).returns<ProviderStatus[]>(),
  'providers.save': takes(providerForm).returns(),
  'providers.remove': takes(z.object({ id: z.string() })).returns(),
  'providers.test': takes(providerForm).returns<ModelInfo[]>(),
  'providers.models': takes(z.object({ id: z.string() })).returns<ModelInfo[]>(),
};
