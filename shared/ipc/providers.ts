import { z } from 'zod';
import { modelChoice } from '../chat/schema';
import type { LocalModelsStatus } from '../models/local';
import type { ModelInfo, Spend } from '../models/model';
import { type ProviderStatus, provider } from '../settings';
import { serverDraft } from '../tool-server-schema';
import type { ServerStatus } from '../tool-servers';
import { nothing, takes } from './call';

/** Without `key`, the stored one is kept; an empty one removes it. */
const providerForm = z.object({ provider, key: z.string().trim().optional() });

const model = z.object({ id: z.string() });

const named = z.object({ name: z.string() });

export interface ProviderEvents {
  'embedded.changed': LocalModelsStatus;
  'servers.changed': ServerStatus[];
}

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

  'embedded.status': takes(nothing).returns<LocalModelsStatus>(),
  /** Answers when the download ends: true if the model is ready, false if it was cancelled. */
  'embedded.download': takes(model).returns<boolean>(),
  /** Keeps what has come, so that the download can be resumed. */
  'embedded.cancel': takes(nothing).returns(),
  /** Asks the user for a GGUF file, and adds it. */
  'embedded.chooseFile': takes(nothing).returns(),
  /** A model, or an unfinished download. */
  'embedded.remove': takes(model).returns(),
  'servers.list': takes(nothing).returns<ServerStatus[]>(),
  /** Like the next, it starts what it saves. */
  'servers.save': takes(z.object({ server: serverDraft, isNew: z.boolean() })).returns(),
  'servers.paste': takes(z.object({ json: z.string() })).returns(),
  'servers.remove': takes(named).returns(),
  /** Does nothing to one that is running. How it went follows as an event. */
  'servers.start': takes(named).returns(),
  'servers.stop': takes(named).returns(),
  'servers.signIn': takes(named).returns(),
  'servers.signOut': takes(named).returns(),
  'servers.log': takes(named).returns<string>(),
};
