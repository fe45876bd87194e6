import { z } from 'zod';
import { modelChoice } from './chat/schema';
import { KIND_NAMES } from './models/kinds';
import { localModel } from './models/local';
import { toolServer } from './tool-server-schema';

/** What the user says about a model, in place of what its provider does. */
export const modelOverride = z
  .object({ contextWindow: z.int().positive(), input: z.number().min(0), output: z.number().min(0) })
  .partial();

export const provider = z.object({
  id: z.string().regex(/^[\w-]{1,64}$/),
  name: z.string().trim().min(1, 'Give the provider a name.'),
  kind: z.enum(KIND_NAMES),
  baseUrl: z.url({ protocol: /^https?$/, error: 'The address must start with http:// or https://.' }),
});

export type Provider = z.infer<typeof provider>;

/** What a window is told about a provider: whether it has a key, never the key. */
export interface ProviderStatus extends Provider {
  key: 'none' | 'encrypted' | 'unencrypted' | 'until-quit' | 'undecryptable' | 'environment' | 'built-in';
}

export const DEFAULT_QUICK_ASK_SHORTCUT = 'CommandOrControl+Shift+Space';

/** An entry that a hand edit has spoilt must not hide the others, which the next change would then erase. */
function listOf<Entry extends z.ZodType>(entry: Entry) {
  return z
    .array(z.unknown())
    .catch([])
    .transform((entries) =>
      entries.flatMap((each): z.output<Entry>[] => {
        const read = entry.safeParse(each);
        return read.success ? [read.data] : [];
      }),
    );
}

/** A missing or unusable value falls back to its default, and does not spoil the others. */
export const settings = z.object({
  providers: listOf(provider),
  localModels: listOf(localModel),
  /** For chats that have not chosen one. */
  defaultModel: modelChoice.optional().catch(undefined),
  /** By `modelKey`. */
  modelOverrides: z.record(z.string(), modelOverride.catch({})).catch({}),
  /** The context sizes that servers gave away by refusing a request, by `modelKey`. */
  learntWindows: z.record(z.string(), z.int().positive()).catch({}),
  toolServers: listOf(toolServer),
  /** Random, and made when tools are first chosen for a chat here. */
  computerId: z.string().optional().catch(undefined),
  /** Those that run without asking, by their approval's key. */
  allowedTools: listOf(z.string()),
  /** Those that refused tools, by `modelKey`. */
  modelsWithoutTools: listOf(z.string()),
  autoTitles: z.boolean().catch(true),
  theme: z.enum(['system', 'light', 'dark']).catch('system'),
  /** How many prompts are remembered. `BACKSCROLL_MAX_HISTORY` overrides it. */
  promptHistorySize: z.int().nonnegative().catch(500),
  suggestsPrompts: z.boolean().catch(true),
  /** When false, Enter makes a new line. */
  enterSends: z.boolean().catch(true),
  /** Empty for none. */
  quickAskShortcut: z.string().catch(DEFAULT_QUICK_ASK_SHORTCUT),
  /** Until it is set, on wherever that needs no download. */
  spellcheck: z.boolean().optional().catch(undefined),
  /** The cap on saved chats; 0 for none. */
  maxChats: z.int().nonnegative().catch(0),
});

export type Settings = z.infer<typeof settings>;
