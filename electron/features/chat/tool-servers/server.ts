import type { Tool as ServerTool } from '@modelcontextprotocol/client';
import { coded, errorMessage } from '#shared/base/errors';
import type { ServerPlace, ServerStatus } from '#shared/tool-servers';
import type { ToolResult } from '../../../models/request/tool';
import type { CallTool } from './connection';
import { isStandIn, reveal } from './place-secrets';
import type { Account, Challenge, Grant } from './sign-in';

const LOG_LENGTH = 20_000;
/** A variable such as a folder's path is no secret, and results may well hold it. */
const SECRET_NAME = /key|token|secret|pass|auth|cookie|credential|(ur[il]|dsn|connection.*)$/i;
const SHORTEST_SECRET = 6;

export interface ServerSetUp {
  place: ServerPlace;
  /** Its variables or headers, and what the stand-ins in `place` stand for. Throws if they cannot be had. */
  secrets(): Record<string, string>;
  /** What a sign-in left in the keychain. */
  grant: { get(): string | undefined; set(grant: string): void; remove(): void };
  fetch: typeof fetch;
  onChange(): void;
}

/** One server, started when it is first needed, and again after it has died. */
export class Server {
  state: ServerStatus['state'] = 'idle';
  problem?: string;
  tools: ServerTool[] = [];
  private written = '';
  private readonly hidden = new Set<string>();
  private session?: { closer: AbortController; ready: Promise<CallTool> };
  /** Set while the server will not go on without a sign-in. */
  private challenge?: Challenge;
  private isSigningIn = false;

  constructor(private readonly setUp: ServerSetUp) {}

  get log(): string {
    return this.hide(this.written).slice(-LOG_LENGTH);
  }

  get signInState(): ServerStatus['signIn'] {
    if (this.isSigningIn) return 'waiting';
    return this.challenge && 'needed';
  }

  /** Starts the server once the user has signed in. A failure shows in its state. */
  signIn(openBrowser: (url: string) => void): void {
    if (this.signInState !== 'needed') return;
    this.stop();
    this.isSigningIn = true;
    const closer = new AbortController();
    this.session = { closer, ready: this.connect(closer.signal, openBrowser) };
    this.session.ready.catch(() => {});
  }

  /** The next sign-in asks for the same access, in the same place. */
  signOut(): void {
    const { tokens, discovery } = this.grant() ?? {};
    const resourceMetadataUrl = URL.parse(discovery?.resourceMetadataUrl ?? '') ?? undefined;
    this.challenge ??= { scope: tokens?.scope, resourceMetadataUrl };
    this.setUp.grant.remove();
    this.stop();
  }

  /** The signal ends the wait, and not the start, which another chat may be waiting for. */
  ready(signal?: AbortSignal): Promise<CallTool> {
    if (!this.session) {
      const closer = new AbortController();
      this.session = { closer, ready: this.connect(closer.signal) };
    }
    const { ready } = this.session;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(signal?.reason);
      if (signal?.aborted) giveUp();
      signal?.addEventListener('abort', giveUp);
      ready.then(resolve, reject).finally(() => signal?.removeEventListener('abort', giveUp));
    });
  }

  async call(tool: string, input: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult> {
    try {
      const outcome = await (await this.ready(signal))(tool, input, signal);
      return { ...outcome, content: this.hide(outcome.content) };
    } catch (error) {
      throw this.challenge ? coded('signInNeeded') : new Error(this.hide(errorMessage(error)));
    }
  }

  stop(problem?: string): void {
    this.session?.closer.abort();
    this.session = undefined;
    this.isSigningIn = false;
    this.report(problem ? 'failed' : 'idle', problem);
  }

  private async connect(signal: AbortSignal, openBrowser?: (url: string) => void): Promise<CallTool> {
    const { fetch, grant, onChange } = this.setUp;
    const fail = (problem: string): void => (signal.aborted ? undefined : this.stop(problem));
    const account: Account = {
      grant: () => this.grant(),
      keep: (given) => grant.set(JSON.stringify(given)),
      onSignInNeeded: (challenge) => {
        if (signal.aborted) return;
        this.challenge = challenge;
        fail(coded('signInNeeded').message);
      },
    };
    this.report('starting');
    try {
      const { connect } = await import('./connection');
      const secrets = this.setUp.secrets();
      for (const [name, value] of Object.entries(secrets))
        if (SECRET_NAME.test(name)) this.keepHidden([value, value.replace(/^\w+ /, '')]);
      const place = reveal(this.setUp.place, secrets);
      if (openBrowser && this.challenge && 'url' in place) {
        const { signIn } = await import('./sign-in');
        await signIn({ url: place.url, fetch, account }, this.challenge, openBrowser, signal);
        this.isSigningIn = false;
      }
      this.challenge = undefined;
      const callTool = await connect({
        place,
        account,
        secrets: Object.fromEntries(Object.entries(secrets).filter(([name]) => !isStandIn(name))),
        fetch,
        signal,
        log: (text) => {
          // Twice what is shown, so that a secret which the cut divides is never seen.
          this.written = (this.written + text).slice(-2 * LOG_LENGTH);
        },
        onTools: (tools) => {
          this.tools = tools;
          onChange();
        },
        onClose: () => fail('The server stopped. It starts again when a chat needs it.'),
      });
      signal.throwIfAborted();
      this.report('running');
      return callTool;
    } catch (error) {
      const problem = (signal.aborted && this.problem) || this.hide(errorMessage(error));
      fail(problem);
      throw new Error(problem);
    }
  }

  private grant(): Grant | undefined {
    const kept: Grant | undefined = JSON.parse(this.setUp.grant.get() ?? 'null') ?? undefined;
    this.keepHidden([kept?.tokens?.access_token, kept?.tokens?.refresh_token, kept?.client?.client_secret]);
    return kept;
  }

  private report(state: ServerStatus['state'], problem?: string): void {
    Object.assign(this, { state, problem });
    this.setUp.onChange();
  }

  private keepHidden(secrets: (string | undefined)[]): void {
    for (const secret of secrets) if (secret && secret.length >= SHORTEST_SECRET) this.hidden.add(secret);
  }

  private hide(text: string): string {
    return [...this.hidden].reduce((each, secret) => each.replaceAll(secret, '[secret]'), text);
  }
}
