import type { ReactElement } from 'react';
import { KINDS, type ProviderKind } from '#shared/models/kinds';

/** Who will read the user's chats, and who will charge for it. */
export function ProviderNotice({ kind }: { kind: ProviderKind }): ReactElement {
  return <p className="rounded-lg bg-accent-wash px-3 py-2">{noticeFor(kind)}</p>;
}

function noticeFor(kind: ProviderKind): string {
  const { name, isLocal, subscription } = KINDS[kind];
  if (isLocal)
    return `Start ${name} and download a model in it first. A model that runs on this computer costs nothing, and your chats stay here.`;
  if (kind === 'compatible')
    return 'Whoever runs this server processes the chats that you send to it, and may bill you apart from any subscription.';
  const who = kind === 'openrouter' ? `${name} and the model’s host process` : `${name} processes`;
  return `${who} the chats that you send. You are billed for what you use, apart from any ${subscription ?? 'chat'} subscription.`;
}
