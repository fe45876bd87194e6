import { plural } from './base/text';

export const HISTORY_NOTICE =
  'Deleting a chat removes it from the newest version on the remote, but it stays in git’s history there.';

/** Something that looks like a secret, in a chat or a file that was about to be pushed. */
export interface Finding {
  id: string;
  /** The chat's id, or the file's path in the library. */
  place: string;
  /** The chat's title, or the file's path. */
  label: string;
  /** The words before it and its first characters, never all of it. */
  excerpt: string;
}

export interface SyncResult {
  time: string;
  /** Chats and files changed here. */
  received: number;
  /** Chats and files changed on the remote. */
  sent: number;
  /** The titles of chats that one computer deleted, and that were kept because another had changed them. */
  kept?: string[];
  /** While there are any, nothing is pushed. */
  secrets: Finding[];
  /** Files that were left as they are. The rest synced. */
  failed: { source: string; reason: string }[];
  /** Why it could not finish. */
  error?: string;
}

export interface SyncStatus {
  /** Without any credentials that it holds. */
  remote: string | null;
  automatic: boolean;
  last: SyncResult | null;
}

export function describeKept({ kept = [] }: SyncResult): string {
  if (kept.length === 0) return '';
  const [what, verb] = kept.length === 1 ? [`“${kept[0]}”`, 'was'] : [plural(kept.length, 'chat'), 'were'];
  return `${what} ${verb} deleted on one computer but changed on another, and so ${verb} kept.`;
}

export function describeSync(result: SyncResult): string {
  return `${describeOutcome(result)} ${describeKept(result)}`.trim();
}

function describeOutcome({ received, sent, secrets, failed, error }: SyncResult): string {
  if (error) return error;
  if (secrets.length > 0)
    return `Nothing was pushed: ${secrets.length === 1 ? 'this looks like a secret' : 'these look like secrets'}.`;
  const left = failed.length > 0 ? ` ${plural(failed.length, 'file')} could not be synced.` : '';
  if (received + sent === 0) return left.trim() || 'Up to date.';
  return `Received ${plural(received, 'change')} and sent ${sent}.${left}`;
}
