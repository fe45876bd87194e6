import type { Tool as ServerTool } from '@modelcontextprotocol/sdk/types.js';
import { errorMessage } from '#shared/base/errors';
import type { ServerPlace, ServerStatus } from '#shared/tool-servers';
import type { ToolResult } from '../../../models/request/tool';
import type { CallTool } from './connection';
import { isStandIn, reveal } from './place-secrets';

const LOG_LENGTH = 20_000;
/** A variable such as a folder's path is no secret, and results may well hold it. */
const SECRET_NAME = /key|token|secret|pass|auth|cookie|credential|(ur[il]|dsn|connection.*)$/i;
const SHORTEST_SECRET = 6;

export interface ServerSetUp {
  place: ServerPlace;
  /** Its variables or headers, and what the stand-ins in `place` stand for. Throws if they cannot be had. */
  secrets(): Record<string, string>;
  fetch: typeof fetch;
  onChange(): void;
}

/** One server, started when it is first needed, and again after it has died. */
export class Server {
  state: ServerStatus['state'] = 'idle';
  problem?: string;
  tools: ServerTool[] = [];
  private written = '';
  private hidden: string[] = [];
  private session?: { closer: AbortController; ready: Promise<CallTool> };

  constructor(private readonly setUp: ServerSetUp) {}

  get log(): string {
    return this.hide(this.written).slice(-LOG_LENGTH);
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
      throw new Error(this.hide(errorMessage(error)));
    }
  }

  stop(problem?: string): void {
    this.session?.closer.abort();
    this.session = undefined;
    this.report(problem ? 'failed' : 'idle', problem);
  }

  private async connect(signal: AbortSignal): Promise<CallTool> {
    const { place, fetch, onChange } = this.setUp;
    const fail = (problem: string): void => (signal.aborted ? undefined : this.stop(problem));
    this.report('starting');
    try {
      const { connect } = await import('./connection');
      const secrets = this.setUp.secrets();
      this.hidden = Object.entries(secrets)
        .flatMap(([name, value]) => (SECRET_NAME.test(name) ? [value, value.replace(/^\w+ /, '')] : []))
        .filter(({ length }) => length >= SHORTEST_SECRET);
      const callTool = await connect({
        place: reveal(place, secrets),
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
      const problem = this.hide(errorMessage(error));
      fail(problem);
      throw new Error(problem);
    }
  }

  private report(state: ServerStatus['state'], problem?: string): void {
    Object.assign(this, { state, problem });
    this.setUp.onChange();
  }

  private hide(text: string): string {
    return this.hidden.reduce((each, secret) => each.replaceAll(secret, '[secret]'), text);
  }
}
