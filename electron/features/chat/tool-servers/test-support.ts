import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { InvalidGrantError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';

/** An MCP server on loopback behind the SDK's OAuth router. Whoever opens its sign-in page is let in. */
export async function startGuardedServer() {
  const app = createMcpExpressApp();
  const http = app.listen(0, '127.0.0.1');
  await once(http, 'listening');
  const origin = `http://127.0.0.1:${http.address().port}`;
  const url = `${origin}/mcp`;
  const [clients, codes, accessTokens, refreshTokens] = [new Map(), new Map(), new Map(), new Map()];
  const requests = [];

  function issue(scopes) {
    const [access_token, refresh_token] = [`granted-${randomUUID()}`, `granted-${randomUUID()}`];
    accessTokens.set(access_token, scopes);
    refreshTokens.set(refresh_token, scopes);
    return { access_token, refresh_token, token_type: 'bearer', scope: scopes.join(' ') };
  }
  const provider = {
    clientsStore: {
      getClient: (id) => clients.get(id),
      registerClient: (client) => clients.set(client.client_id, client).get(client.client_id),
    },
    authorize(_client, asked, response) {
      const code = randomUUID();
      codes.set(code, asked);
      response.redirect(
        `${asked.redirectUri}?${new URLSearchParams({ code, state: asked.state, iss: `${origin}/` })}`,
      );
    },
    challengeForAuthorizationCode: (_client, code) => codes.get(code).codeChallenge,
    exchangeAuthorizationCode: (_client, code) => issue(codes.get(code).scopes),
    exchangeRefreshToken(_client, token) {
      const scopes = refreshTokens.get(token);
      if (!refreshTokens.delete(token)) throw new InvalidGrantError(`${token} is spent.`);
      return issue(scopes);
    },
  };

  app.use(({ path, headers }, _response, next) => {
    requests.push({ path, headers });
    next();
  });
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL(origin), resourceServerUrl: new URL(url) }));
  app.all('/mcp', (request, response) => {
    const token = request.headers.authorization?.replace('Bearer ', '');
    const refuse = (status, why) => response.status(status).set('www-authenticate', `Bearer ${why}`).end();
    if (!accessTokens.has(token)) return refuse(401, 'scope="read"');
    const needed = request.body?.params?.name === 'write' ? 'write' : 'read';
    if (!accessTokens.get(token).includes(needed))
      return refuse(403, `error="insufficient_scope", scope="${needed}"`);
    const handler = createMcpHandler(({ era }) => {
      const server = new McpServer({ name: 'guarded', version: '1' });
      server.registerTool('whoami', {}, () => ({
        content: [{ type: 'text', text: `${era}, with ${token}` }],
      }));
      server.registerTool('write', {}, () => ({ content: [{ type: 'text', text: 'Written.' }] }));
      return server;
    });
    return toNodeHandler(handler)(request, response, request.body);
  });
  return { url, requests, accessTokens, refreshTokens, close: () => http.close().closeAllConnections() };
}
