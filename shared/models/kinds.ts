export interface KindFacts {
  name: string;
  /** Empty where there is no usual one. */
  baseUrl: string;
  /** Matches keys that no other provider issues. */
  key?: RegExp;
  /** `<env>_API_KEY` makes it available without set-up. */
  env?: string;
  /** It runs models on the user's own hardware, and sends no bill. */
  isLocal?: boolean;
  /** The subscription that people expect to cover their key, and that does not. */
  subscription?: string;
  /** It has a web search of its own. */
  searchesWeb?: boolean;
}

const TABLE = {
  openai: {
    name: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    // Many providers copy the plain "sk-". OpenAI's older keys hold its name in base64.
    key: /^sk-(proj-|svcacct-|\w{20}T3BlbkFJ)/,
    env: 'OPENAI',
    searchesWeb: true,
    subscription: 'ChatGPT',
  },
  anthropic: {
    name: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    key: /^sk-ant-/,
    env: 'ANTHROPIC',
    searchesWeb: true,
    subscription: 'Claude',
  },
  gemini: {
    name: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    key: /^(AIza|AQ\.)/,
    env: 'GEMINI',
    searchesWeb: true,
    subscription: 'Google AI',
  },
  openrouter: {
    name: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    key: /^sk-or-/,
    env: 'OPENROUTER',
    searchesWeb: true,
  },
  ollama: { name: 'Ollama', baseUrl: 'http://127.0.0.1:11434', isLocal: true },
  lmstudio: { name: 'LM Studio', baseUrl: 'http://127.0.0.1:1234/v1', isLocal: true },
  compatible: { name: 'OpenAI-compatible server', baseUrl: '' },
  embedded: { name: 'This computer', baseUrl: '', isLocal: true },
} satisfies Record<string, KindFacts>;

export type ProviderKind = keyof typeof TABLE;

/** What both sides know about each kind of provider. How to call one is in `electron/models/providers/`. */
export const KINDS: Record<ProviderKind, KindFacts> = TABLE;
/** The kinds that are set up with an address. */
export const KIND_NAMES = Object.keys(KINDS).filter((kind) => kind !== 'embedded') as ProviderKind[];

export function kindOfKey(key: string): ProviderKind | undefined {
  return KIND_NAMES.find((kind) => KINDS[kind].key?.test(key.trim()));
}

export const hasVersion = (address: string): boolean => /[^/]\/v\d\w*\/*$/.test(address);

/** Whether a host looks like the user's own computer, or one on their network. */
export const isNearby = (host: string): boolean =>
  /^(localhost|[\d.]+|\[.*\]|[\w-]+(\.(local|lan))?)(:\d+)?(\/|$)/.test(host);

/** The base address that someone means by what they typed or copied from a provider's examples. */
export function baseUrlFrom(typed: string, kind: ProviderKind): string {
  let address = typed.trim().replace(/(\/chat\/completions|(?<=\/v1)\/(messages|responses|models))?\/*$/, '');
  if (!address) return KINDS[kind].baseUrl;
  if (!address.includes('://')) address = `${isNearby(address) ? 'http' : 'https'}://${address}`;
  if (kind === 'ollama') return address.replace(/\/(v1|api)$/, '');
  const usualPath = URL.parse(KINDS[kind].baseUrl)?.pathname ?? '';
  // These makers' own tools add the version to any address, so gateways give theirs without it.
  const lacksVersion = (kind === 'anthropic' || kind === 'gemini') && !hasVersion(address);
  return lacksVersion || URL.parse(address)?.pathname === '/' ? address + usualPath : address;
}
