import type { z } from 'zod';
import { coded } from './base/errors';
import type { ChatSettings, ChosenTools } from './chat/schema';
import type { serverDraft, toolServer } from './tool-server-schema';

export type ToolServer = z.infer<typeof toolServer>;
export type ServerDraft = z.infer<typeof serverDraft>;
export type ServerPlace = ToolServer['place'];

export interface ServerStatus extends ToolServer {
  state: 'idle' | 'starting' | 'running' | 'failed';
  problem?: string;
  signIn?: 'needed' | 'waiting' | 'done';
  /** There is no keychain, so its secrets are kept only until the app quits. */
  forgetsSecrets: boolean;
  tools: { name: string; description?: string }[];
}

/** What "always allow" remembers of a server's tool. */
export const serverToolKey = (server: string, tool = ''): string =>
  `server/${encodeURIComponent(server)}/${tool}`;

export const PAST_CHATS_KEY = 'past-chats/';

/** Quotes keep a word together. A backslash is itself, as in a Windows path. */
export function placeFrom(typed: string): ServerPlace {
  const line = typed.replace(/\\\r?\n/g, ' ').trim();
  if (/^[a-z]+:\/\//i.test(line)) return { url: line };
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const [command = '', ...args] = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  return { command, args };
}

export function describePlace(place: ServerPlace): string {
  if ('url' in place) return place.url;
  const quoted = (word: string): string =>
    /^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`;
  return [place.command, ...place.args].map(quoted).join(' ');
}

/** Lines such as `API_KEY=abc`, or `Authorization: Bearer abc`. */
export function secretsFrom(typed: string): ServerDraft['secrets'] {
  const lines = typed.split('\n').filter((line) => line.trim() && !line.trim().startsWith('#'));
  const entries = lines.map((line, position) => {
    const [, key, value = ''] = /^\s*(?:export\s+)?([\w.-]+)\s*[=:](.*)$/.exec(line.trimEnd()) ?? [];
    if (!key) throw coded('lineNeedsValue', { position: position + 1 });
    return [key, value.trim().replace(/^(["'])(.*)\1$/, '$2') || null];
  });
  return Object.fromEntries(entries);
}

/** What the user switched on for a chat on this computer. */
export function chosenTools(settings?: ChatSettings, computerId?: string): ChosenTools {
  return (computerId && settings?.tools?.[computerId]) || {};
}

/** Until the user chooses, a chat without memory does not look into other chats either. */
export function searchesPastChats({ past_chats, memory }: ChatSettings = {}): boolean {
  return past_chats ?? memory ?? true;
}
