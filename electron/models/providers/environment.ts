import { baseUrlFrom, KIND_NAMES, KINDS } from '#shared/models/kinds';
import type { Provider } from '#shared/settings';

/** The providers that environment variables supply. A key goes only to the address that was set with it. */
export function fromEnvironment(env: NodeJS.ProcessEnv): { provider: Provider; key: string }[] {
  return KIND_NAMES.flatMap((named) => {
    const { env: prefix, name } = KINDS[named];
    if (!prefix) return [];
    const key = env[`${prefix}_API_KEY`]?.trim() ?? '';
    const address = env[`${prefix}_BASE_URL`]?.trim() ?? '';
    const kind = named === 'openai' && address ? 'compatible' : named;
    if (!key && kind !== 'compatible') return [];
    const baseUrl = baseUrlFrom(address, kind);
    const host = URL.parse(baseUrl)?.host ?? baseUrl;
    // Pointing the variable at another host must not send it the last one's chats and log entries.
    const id = `env-${kind}${address && `-${URL.parse(baseUrl)?.hostname}`}`.replace(/[^\w-]/g, '-');
    return { provider: { id, name: kind === 'compatible' ? host : name, kind, baseUrl }, key };
  });
}
