import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { range } from 'es-toolkit';
import type { User } from '../support/user';
import { backscroll, medians } from './measure';

type Input = Record<string, unknown>;

/** Starts an MCP server, and times calls to it as a client sees them. */
export async function connect(user: User, [command, ...args]: string[]) {
  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport({ command, args, env: user.env, stderr: 'ignore' });
  await client.connect(transport);
  async function call(name: string, input: Input): Promise<{ time: number; output: string }> {
    const start = performance.now();
    const { isError, content } = await client.callTool({ name, arguments: input });
    const time = performance.now() - start;
    const output = (content as { text: string }[]).map(({ text }) => text).join('\n');
    if (isError) throw new Error(`${name} failed: ${output}`);
    return { time, output };
  }
  return {
    pid: transport.pid,
    call,
    time: async (name: string, input: Input): Promise<number> => (await call(name, input)).time,
    close: () => client.close(),
  };
}

/** The median of a few calls of one of our tools. */
export async function timeTool(user: User, name: string, inputOf: (round: number) => Input): Promise<number> {
  const server = await connect(user, backscroll('mcp'));
  const [time] = await medians(range(7), [(round) => server.time(name, inputOf(round))]);
  await server.close();
  return time;
}
