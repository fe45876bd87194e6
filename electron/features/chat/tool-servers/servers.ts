import { isEqual, mapValues } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import { type ServerDraft, type ServerStatus, serverToolKey, type ToolServer } from '#shared/tool-servers';
import { isToolName, type Offer, type Tool } from '../../../models/request/tool';
import { hashOf } from '../../../system/hash';
import type { ServerTools, SettingsAccess } from '../tools/toolbox';
import { conceal, reveal } from './place-secrets';
import { Server } from './server';

/** Backscroll's own, and the providers'. */
const TAKEN_NAMES = ['remember', 'recall', 'read_past_chat', 'web_search', 'google_search'];

export interface Secrets {
  get(name: string): string | undefined;
  state(name: string): string;
  set(name: string, secret: string): void;
  remove(name: string): void;
}

/** The tools that each server last listed. They are counted in a request's size before the server has started. */
export interface Listings {
  get(server: string): Server['tools'] | undefined;
  set(server: string, tools: Server['tools']): unknown;
  delete(server: string): unknown;
}

/** Secrets are filed under the server's address or program, so changing that cannot send them somewhere new. */
const secretsName = ({ name, place }: Pick<ToolServer, 'name' | 'place'>): string =>
  `server ${name} ${'url' in place ? new URL(place.url).origin : place.command}`;

const grantName = (server: ToolServer): string => `sign-in ${secretsName(server)}`;

/** The user's MCP servers. None is started, and the SDK is not loaded, until one is used. */
export class ToolServers implements ServerTools {
  private readonly servers = new Map<string, Server>();

  constructor(
    private readonly settings: SettingsAccess,
    private readonly keychain: Secrets,
    private readonly fetch: typeof globalThis.fetch,
    private readonly onChange: (servers: ServerStatus[]) => void,
    private readonly listings: Listings = new Map(),
  ) {}

  list(): ServerStatus[] {
    return this.settings.current.toolServers.map((saved) => {
      const server = this.servers.get(saved.name);
      const { state = 'idle', problem, tools = [] } = server ?? {};
      return {
        ...saved,
        state,
        problem,
        signIn: server?.signInState ?? (this.keychain.get(grantName(saved)) ? 'done' : undefined),
        forgetsSecrets: [secretsName(saved), grantName(saved)].some(
          (name) => this.keychain.state(name) === 'until-quit',
        ),
        tools: tools.map(({ name, description }) => ({ name, description })),
      };
    });
  }

  add(drafts: ServerDraft[]): void {
    const taken = drafts.find(({ name }) => this.saved(name));
    if (taken) throw coded('serverNameTaken', { name: taken.name });
    for (const draft of drafts) this.save(draft);
  }

  save({ secrets: typed, ...draft }: ServerDraft): void {
    const before = this.saved(draft.name);
    const kept = JSON.parse(this.keychain.get(secretsName(draft)) ?? '{}');
    const secrets = mapValues(typed, (value, name): string => {
      if (value === null && !Object.hasOwn(kept, name)) throw coded('secretEmpty', { name });
      return value ?? kept[name];
    });
    const { place, secrets: inPlace } = conceal(reveal(draft.place, kept));
    const all = { ...secrets, ...inPlace };
    const server = { ...draft, place, secretNames: Object.keys(secrets) };
    if (before) this.forget(before, isEqual(before.place, place));
    if (Object.keys(all).length > 0) this.keychain.set(secretsName(server), JSON.stringify(all));
    const { toolServers } = this.settings.current;
    this.settings.change({
      toolServers: before
        ? toolServers.map((each) => (each.name === server.name ? server : each))
        : [...toolServers, server],
    });
    this.start(server.name);
  }

  remove(name: string): void {
    const saved = this.saved(name);
    if (saved) this.forget(saved, false);
    this.settings.change({
      toolServers: this.settings.current.toolServers.filter((each) => each.name !== name),
    });
    this.onChange(this.list());
  }

  /** A failure shows in the server's state. */
  start(name: string): void {
    this.server(name)
      .ready()
      .catch(() => {});
  }

  stop(name: string): void {
    this.servers.get(name)?.stop();
  }

  signIn(name: string, openBrowser: (url: string) => void): void {
    this.server(name).signIn(openBrowser);
  }

  signOut(name: string): void {
    this.server(name).signOut();
  }

  log(name: string): string {
    return this.servers.get(name)?.log ?? '';
  }

  close(): void {
    for (const server of this.servers.values()) server.stop();
  }

  async offer(names: string[], signal: AbortSignal): Promise<Offer> {
    const failures = await Promise.all(
      names.map((name) =>
        this.server(name)
          .ready(signal)
          .then(
            () => [],
            (error) => `The tools of “${name}” were not offered. ${errorMessage(error)}`,
          ),
      ),
    );
    signal.throwIfAborted();
    const running = names.filter((name) => this.server(name).state === 'running');
    return { tools: this.toolsOf(running), problems: failures.flat() };
  }

  known(names: string[]): Offer {
    const unlisted = names.filter(
      (name) => this.server(name).state !== 'running' && this.server(name).tools.length === 0,
    );
    return {
      tools: this.toolsOf(names),
      problems: unlisted.map((name) => `“${name}” is not running, so its tools are not counted`),
    };
  }

  private toolsOf(names: string[]): Tool[] {
    const taken = new Set(TAKEN_NAMES);
    return names.flatMap((server) =>
      this.server(server).tools.map(({ name, description, inputSchema: { $schema, ...schema } }): Tool => {
        const unique = `${name
          .replace(/[^\w-]/g, '_')
          .replace(/^[\d-]/, '_$&')
          .slice(0, 56)}_${hashOf(server, name).slice(0, 6)}`;
        const offered = isToolName(name) && !taken.has(name) ? name : unique;
        taken.add(offered);
        return {
          name: offered,
          description,
          schema: { properties: {}, ...schema } as Tool['schema'],
          label: `Run ${name}`,
          approval: { key: serverToolKey(server, name), question: `A tool of the server “${server}”.` },
          run: (input, { signal }) => this.server(server).call(name, input, signal),
        };
      }),
    );
  }

  private saved(name: string): ToolServer | undefined {
    return this.settings.current.toolServers.find((each) => each.name === name);
  }

  private server(name: string): Server {
    const saved = this.saved(name);
    if (!saved) throw coded('noSuchServer', { name });
    const known = this.servers.get(name);
    if (known) return known;
    const server = new Server({
      place: saved.place,
      secrets: () => this.secretsOf(saved),
      grant: {
        get: () => this.keychain.get(grantName(saved)),
        set: (grant) => this.keychain.set(grantName(saved), grant),
        remove: () => this.keychain.remove(grantName(saved)),
      },
      fetch: this.fetch,
      onChange: () => {
        if (!isEqual(server.tools, this.listings.get(name) ?? [])) this.listings.set(name, server.tools);
        this.onChange(this.list());
      },
    });
    server.tools = this.listings.get(name) ?? [];
    this.servers.set(name, server);
    return server;
  }

  private secretsOf(saved: ToolServer): Record<string, string> {
    const stored = this.keychain.get(secretsName(saved));
    if (stored || saved.secretNames.length === 0) return JSON.parse(stored ?? '{}');
    throw coded('keychainLocked', { secretNames: saved.secretNames.join(' and ') });
  }

  /** What the user allowed was allowed to that program, and not to another under the same name. */
  private forget(saved: ToolServer, isSameProgram: boolean): void {
    this.stop(saved.name);
    this.servers.delete(saved.name);
    this.listings.delete(saved.name);
    this.keychain.remove(secretsName(saved));
    const isItsTool = (key: string): boolean => key.startsWith(serverToolKey(saved.name));
    if (isSameProgram) return;
    this.keychain.remove(grantName(saved));
    this.settings.change({
      allowedTools: this.settings.current.allowedTools.filter((key) => !isItsTool(key)),
    });
  }
}
