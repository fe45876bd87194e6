import {
  type CallToolResult,
  Client,
  computeScopeUnion,
  InsufficientScopeError,
  ProtocolError,
  SdkErrorCode,
  type Tool as ServerTool,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { coded, errorMessage } from '#shared/base/errors';
import type { ServerPlace } from '#shared/tool-servers';
import { version } from '../../../../package.json';
import type { ToolResult } from '../../../models/request/tool';
import { startProgram } from './program';
import { type Account, bearer } from './sign-in';

const LARGEST_MESSAGE = 16 * 1024 * 1024;
/** A call may go on for longer while it reports progress. */
const CALL_LIMITS = { timeout: 120_000, maxTotalTimeout: 900_000, resetTimeoutOnProgress: true };

export interface Connecting {
  place: ServerPlace;
  secrets: Record<string, string>;
  fetch: typeof fetch;
  account: Account;
  /** Closes the connection, at any time. */
  signal: AbortSignal;
  log(text: string): void;
  onTools(tools: ServerTool[]): void;
  onClose(): void;
}

export type CallTool = (
  name: string,
  input: Record<string, unknown>,
  signal: AbortSignal,
) => Promise<ToolResult>;

/**
 * An address is asked which revision of MCP it speaks. A program is greeted in the older way first, since some
 * exit or fall silent at that question, and is asked only if it refuses the greeting.
 */
export async function connect(connecting: Connecting): Promise<CallTool> {
  const isRemote = 'url' in connecting.place;
  try {
    return await open(connecting, isRemote ? 'auto' : 'legacy').catch((error) => {
      if (isRemote || !(error instanceof ProtocolError)) throw error;
      return open(connecting, 'auto');
    });
  } catch (error) {
    throw explained(error, connecting);
  }
}

async function open(connecting: Connecting, mode: 'auto' | 'legacy'): Promise<CallTool> {
  const { place, secrets, signal, log, onTools, onClose } = connecting;
  // The others can only be run as background tasks.
  const offer = (tools: ServerTool[]): void =>
    onTools(tools.filter(({ execution }) => execution?.taskSupport !== 'required'));
  const client = new Client(
    { name: 'Backscroll', version },
    {
      versionNegotiation: { mode },
      listChanged: { tools: { onChanged: (_error, tools) => tools && offer(tools) } },
      logger: { warn: (text) => log(`${text}\n`) },
    },
  );
  const close = (): Promise<void> => transport.close().catch(() => {});
  const transport: Transport =
    'url' in place
      ? overHttp(place.url, connecting, close)
      : await startProgram(place, secrets, LARGEST_MESSAGE, log);

  let mayCheck = false;
  client.onerror = async (error) => {
    log(`${error.message.slice(0, 500)}\n`);
    // Over HTTP nothing else says that a server has gone, or has forgotten the session.
    if (!mayCheck) return;
    mayCheck = false;
    await (client.getProtocolEra() === 'modern' ? client.discover() : client.ping()).catch(close);
    mayCheck = true;
  };
  client.setNotificationHandler('notifications/message', ({ params: { level, data } }) =>
    log(`${level}: ${typeof data === 'string' ? data : JSON.stringify(data)}\n`),
  );
  try {
    signal.throwIfAborted();
    signal.addEventListener('abort', close);
    await client.connect(transport, { signal });
    offer((await client.listTools()).tools);
  } catch (error) {
    await close();
    throw error;
  }
  client.onclose = onClose;
  mayCheck = 'url' in place;

  return async (name, input, stop) => {
    const options = { ...CALL_LIMITS, signal: AbortSignal.any([stop]), onprogress: () => {} };
    const result = await client.callTool({ name, arguments: input }, options).catch((error) => {
      throw explained(error, connecting);
    });
    return { content: textOf(result), ...(result.isError === true && { status: 'failed' }) };
  };
}

function overHttp(url: string, { secrets, fetch, account, log }: Connecting, close: () => void): Transport {
  const bounded: typeof fetch = async (address, init) => {
    const response = await fetch(address, init);
    let size = 0;
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(bytes, stream) {
        size += bytes.length;
        if (size <= LARGEST_MESSAGE) return stream.enqueue(bytes);
        log(`The server sent more than ${LARGEST_MESSAGE} bytes in one answer.\n`);
        close();
        stream.terminate();
      },
    });
    return response.body && response.status === 200
      ? new Response(response.body.pipeThrough(meter), response)
      : response;
  };
  return new StreamableHTTPClientTransport(new URL(url), {
    fetch: bounded,
    requestInit: { headers: secrets },
    authProvider: new Headers(secrets).has('authorization') ? undefined : bearer({ url, fetch, account }),
  });
}

function textOf({ content = [], structuredContent }: CallToolResult): string {
  const texts = content.map((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return `[${part.name}: ${part.uri}]`;
    if (part.type !== 'resource') return `[The result holds ${part.mimeType} data, which is not shown.]`;
    return 'text' in part.resource
      ? part.resource.text
      : `[${part.resource.uri} is not text, and is not shown.]`;
  });
  return texts.join('\n') || (structuredContent ? JSON.stringify(structuredContent) : '');
}

function explained(error: unknown, { account }: Connecting): Error {
  if (error instanceof InsufficientScopeError && account.grant()) {
    const scope = computeScopeUnion(account.grant()?.tokens?.scope, error.requiredScope);
    account.onSignInNeeded({ scope, resourceMetadataUrl: error.resourceMetadataUrl });
    return coded('signInNeeded');
  }
  const { code, status } = error as { code?: unknown; status?: number };
  if (code === SdkErrorCode.ConnectionClosed) return coded('serverStopped');
  if (code === SdkErrorCode.RequestTimeout) return coded('serverSlow');
  if (status === 401 || status === 403) return coded('serverRefused');
  const said = errorMessage(error)
    .replace(/^Version negotiation (probe )?failed: /, '')
    .slice(0, 500);
  if (/^Redirect/.test(said)) return coded('serverRedirects');
  return new Error(/fetch failed|net::/.test(said) ? `The server could not be reached. (${said})` : said);
}
