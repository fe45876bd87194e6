import { z } from 'zod';
import { modelChoice } from '../chat/schema';
import type { ModelInfo, Spend } from '../models/model';
import { type ProviderStatus, provider } from '../settings';
import { nothing, takes } from './call';

/** Without `key`, the stored one is kept; an empty one removes it. */
const providerForm = z.object({ provider, key: z.string().trim().optional() });

export const providerCalls = {
  'providers.list': takes(nothing).returns<ProviderStatus[]>(),
  'providers.save': takes(providerForm).returns(),
  /** With no keychain: whether its key is written to disk as it is. */
  'providers.keepKey': takes(z.object({ id: z.string(), isKept: z.boolean() })).returns(),
  'providers.remove': takes(z.object({ id: z.string() })).returns(),
  'providers.test': takes(providerForm).returns<ModelInfo[]>(),
  /** The first is the one to suggest. */
  'providers.models': takes(z.object({ id: z.string() })).returns<ModelInfo[]>(),
  /** Without the user's overrides. */
  'providers.describe': takes(modelChoice).returns<ModelInfo>(),
  'providers.spend': takes(nothing).returns<Spend[]>(),
};
