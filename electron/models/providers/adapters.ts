import type { ProviderKind } from '#shared/models/kinds';
import type { Adapter } from './adapter';

// Each brings an SDK of its own, so none is loaded until it is used.
const ADAPTERS: Record<ProviderKind, () => Promise<Adapter>> = {
  openai: async () => (await import('./openai')).openai,
  anthropic: async () => (await import('./anthropic')).anthropic,
  gemini: async () => (await import('./gemini')).gemini,
  openrouter: async () => (await import('./openrouter')).openrouter,
  ollama: async () => (await import('./ollama')).ollama,
  lmstudio: async () => (await import('./lmstudio')).lmstudio,
  compatible: async () => (await import('./compatible')).compatible,
  embedded: async () => (await import('./embedded')).embedded,
};

export const adapterFor = ({ kind }: { kind: ProviderKind }): Promise<Adapter> => ADAPTERS[kind]();
