import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { promisify } from 'node:util';
import { coded, errorMessage } from '#shared/base/errors';
import { expandTilde } from '../../system/home';
import { runGit } from './git';

const PROBE_MS = 15_000;
const SCP_LIKE = /^(?:[^@/:]+@)?(?<host>[^@/:\\]{2,}|\[[^\]]+\]):(?!\/\/)(?<path>.+)$/;
/** They serve every repository on the web too, so silence from one of them proves nothing. */
const FORGES = /^(?:ssh\.|altssh\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)$/;
const TURNED_AWAY =
  /could not read (Username|Password)|Authentication failed|not found|returned error: 40[134]|update url base|is this a git repo/i;
/** What git needs to reach a server, as opposed to what it signs in with. */
const WAY_THERE = /^http\.(proxy|proxyauthmethod|sslcainfo|sslcapath|sslverify|sslbackend)$/;

/** The address as it is stored. A folder is made absolute, from `cwd` if there is one. */
export function parseRemote(typed: string, cwd?: string): string {
  const address = typed.trim();
  const scheme = /^([a-z][\w+.-]*):\/\//i.exec(address)?.[1];
  if (scheme === 'git') throw coded('remoteGitProtocol');
  const isOdd = !address || /^-|^[\w+.-]+::|\p{Cc}|^(\w+:\/\/)?([^@/]*@)?-/u.test(address);
  if (!isOdd) {
    if (scheme ? /^(https?|ssh|file)$/.test(scheme) && URL.canParse(address) : SCP_LIKE.test(address))
      return address;
    if (/^~[/\\]/.test(address)) return resolve(expandTilde(address));
    if (!scheme && (cwd || isAbsolute(address))) return resolve(cwd ?? '', address);
  }
  throw coded('remoteInvalid');
}

export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/g, '$1').replace(/(ssh:\/\/[^/\s:]*):[^/\s]*@/g, '$1@');
}

/** git's words, with what to do when it wanted to ask something. */
export function explain(failure: string): string {
  const wantedToAsk = /terminal prompts disabled|Permission denied \(|Host key verification failed/.test(
    failure,
  );
  const advice =
    'git could not sign in without asking. Check that "git ls-remote" reaches the remote unprompted.';
  return withoutCredentials(wantedToAsk ? `${advice} It said: ${failure}` : failure);
}

/** Where a stranger would look for this repository, and whether that place must answer. None for a folder. */
export async function publicAddress(
  remote: string,
): Promise<{ url: string; mustAnswer: boolean } | undefined> {
  if (/^https?:/.test(remote)) return { url: withoutCredentials(remote), mustAnswer: true };
  const url = remote.startsWith('ssh://') ? new URL(remote) : undefined;
  const { host, path } = url
    ? { host: url.hostname, path: url.pathname }
    : (SCP_LIKE.exec(remote)?.groups ?? {});
  if (!host || !path) return undefined;
  // The host may be an alias from the user's SSH settings. This prints them, and connects to nothing.
  const settings = await promisify(execFile)('ssh', ['-G', '--', host]).catch(() => undefined);
  const name = /^hostname (\S+)/m.exec(settings?.stdout ?? '')?.[1] ?? host.toLowerCase();
  const forge = FORGES.exec(name)?.[1];
  return { url: `https://${forge ?? name}/${path.replace(/^\//, '')}`, mustAnswer: forge !== undefined };
}

/** Tries to read the remote as a stranger would, and throws if that works. */
export async function assertPrivate(folder: string, remote: string): Promise<void> {
  const rewritten = (await runGit(folder, ['ls-remote', '--get-url', '--', remote])).trim();
  const address = await publicAddress(rewritten);
  if (!address) return;
  const settings = await runGit(folder, ['config', '--get-urlmatch', 'http', address.url]).catch(() => '');
  const kept = [...settings.matchAll(/^(\S+) (.*)$/gm)]
    .filter(([, key = '']) => WAY_THERE.test(key))
    .flatMap(([, key, value = '']) => ['-c', `${key}=${expandTilde(value)}`]);
  const env = {
    // Away from .netrc.
    HOME: folder,
    USERPROFILE: folder,
    NETRC: undefined,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_COUNT: undefined,
    GIT_CONFIG_PARAMETERS: undefined,
    GIT_ASKPASS: undefined,
    SSH_ASKPASS: undefined,
    GIT_SSL_CERT: undefined,
  };
  try {
    await runGit(folder, [...kept, 'ls-remote', '--', address.url, 'HEAD'], { env, patienceMs: PROBE_MS });
  } catch (error) {
    if (!address.mustAnswer || TURNED_AWAY.test(errorMessage(error))) return;
    throw coded('remoteUnchecked', { reason: errorMessage(error) });
  }
  throw coded('remotePublic', { url: address.url });
}
