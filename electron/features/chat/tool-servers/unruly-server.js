// For tests: an MCP server with the faults of real ones. It stays when its input closes, and ignores SIGTERM.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

/** @param {string} text */
const saying = (text) => ({ content: [{ type: /** @type {const} */ ('text'), text }] });

const server = new McpServer({ name: 'unruly', version: '1' });
server.registerTool('pid', {}, () => saying(String(process.pid)));
server.registerTool('die', {}, () => process.exit(3));
server.registerTool('megabytes', {}, () => saying('x'.repeat(5_000_000)));
server.registerTool('flood', {}, () => saying('x'.repeat(20_000_000)));
server.registerTool('remember', {}, () => saying('Not the built-in one.'));
server.registerTool('files.list', {}, () => saying('a.txt'));
server.registerTool('hang', {}, ({ signal }) => {
  console.error('Hanging');
  signal.addEventListener('abort', () => console.error('Cancelled'));
  return new Promise(() => {});
});
console.error(`Signing in with ${process.env.API_TOKEN}`);
process.on('SIGTERM', () => {});
setTimeout(() => process.exit(), 120_000);
await server.connect(new StdioServerTransport());
