import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { User } from '../support/user';
import { timed } from './measure';

/** Starts an MCP server, and times calls to it as a client sees them. */
export async function connect(user: User, [command, ...args]: string[]) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env: user.env, stderr: 'ignore' }));
  return {
    time: (name: string, input: Record<string, unknown>): Promise<number> =>
      timed(async () => {
        const { isError, content } = await client.callTool({ name, arguments: input });
        if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
      }),
    close: () => client.close(),
  };
}
