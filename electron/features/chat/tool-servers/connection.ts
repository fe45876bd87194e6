import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  type CallToolResult,
  ErrorCode,
  LoggingMessageNotificationSchema,
  McpError,
  type Tool as ServerTool,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { coded, errorMessage } from '#shared/base/errors';
import type { ServerPlace } from '#shared/tool-servers';
import { version } from '../../../../package.json';
import type { ToolResult } from '../../../models/request/tool';
import { startProgram } from './program';

const LARGEST_MESSAGE = 16 * 1024 * 1024;
const MOST_PAGES = 20;
/** A call may go on for longer while it reports progress. */
const CALL_LIMITS = { timeout: 120_000, maxTotalTimeout: 900_000, resetTimeoutOnProgress: true };

export interface Connecting {
  place: ServerPlace;
  secrets: Record<string, string>;
  fetch: typeof fetch;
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

export async function connect(connecting: Connecting): Promise<CallTool> {
  const { place, secrets, signal, log, onTools, onClose } = connecting;
  const client = new Client({ name: 'Backscroll', version });
  const close = (): Promise<void> => client.close().catch(() => {});
  const transport =
    'url' in place
      ? overHttp(place.url, connecting, close)
      : await startProgram(place, secrets, LARGEST_MESSAGE, log);
  const listTools = async (): Promise<void> => onTools(await toolsOf(client));

  let isChecking = false;
  client.onerror = async (error) => {
    log(`${error.message.slice(0, 500)}\n`);
    // Over HTTP nothing else says that a server has gone, or has forgotten the session.
    if (!('url' in place) || isChecking || !client.getServerVersion()) return;
    isChecking = true;
    await client.ping().catch(close);
    isChecking = false;
  };
  client.setNotificationHandler(ToolListChangedNotificationSchema, listTools);
  client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params: { level, data } }) =>
    log(`${level}: ${typeof data === 'string' ? data : JSON.stringify(data)}\n`),
  );
  try {
    signal.addEventListener('abort', close);
    await client.connect(transport, { signal });
    await listTools();
  } catch (error) {
    await transport.close();
    throw explained(error);
  }
  client.onclose = onClose;

  return async (name, input, stop) => {
    const options = { ...CALL_LIMITS, signal: AbortSignal.any([stop]), onprogress: () => {} };
    const result = await client.callTool({ name, arguments: input }, undefined, options).catch((error) => {
      throw explained(error);
    });
    return {
      content: textOf(result as CallToolResult),
      ...(result.isError === true && { status: 'failed' }),
    };
  };
}

function overHttp(url: string, { secrets, fetch, log }: Connecting, close: () => void): Transport {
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
  });
}

async function toolsOf(client: Client): Promise<ServerTool[]> {
  const tools: ServerTool[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MOST_PAGES && client.getServerCapabilities()?.tools; pages++) {
    const page = await client.listTools({ cursor });
    tools.push(...page.tools);
    cursor = page.nextCursor;
    if (!cursor) break;
  }
  // The others can only be run as background tasks.
  return tools.filter(({ execution }) => execution?.taskSupport !== 'required');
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

function explained(error: unknown): Error {
  const { code } = error as { code?: number };
  if (error instanceof McpError && code === ErrorCode.ConnectionClosed) return coded('serverStopped');
  if (error instanceof McpError && code === ErrorCode.RequestTimeout) return coded('serverSlow');
  if (code === 401 || code === 403) return coded('serverRefused');
  const said = errorMessage(error).slice(0, 500);
  if (/^Redirect/.test(said)) return coded('serverRedirects');
  return new Error(/fetch failed|net::/.test(said) ? `The server could not be reached. (${said})` : said);
}
