import { isPlainObject, mapValues } from 'es-toolkit';
import { type ParseError, parse } from 'jsonc-parser';
import { z } from 'zod';
import { coded } from '#shared/base/errors';
import { serverDraft } from '#shared/tool-server-schema';
import { placeFrom, type ServerDraft } from '#shared/tool-servers';

const values = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).default({});
const entry = z.object({
  type: z.string().optional(),
  command: z.string().optional(),
  args: z.array(z.union([z.string(), z.number()]).transform(String)).optional(),
  cwd: z.string().optional(),
  env: values,
  url: z.string().optional(),
  serverUrl: z.string().optional(),
  httpUrl: z.string().optional(),
  headers: values,
});

/** The servers in another app's configuration, or in a piece cut from one. Throws unless all can be used. */
export function serversIn(pasted: string): ServerDraft[] {
  const text = pasted
    .trim()
    .replace(/^```\w*|```$/g, '')
    .trim();
  const errors: ParseError[] = [];
  const json = parse(text.startsWith('"') ? `{${text}}` : text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) throw coded('pastedNotJson', { line: text.slice(0, error.offset).split('\n').length });
  const servers = json?.mcpServers ?? json?.mcp?.servers ?? json?.servers ?? json;
  const named =
    isPlainObject(servers) && Object.values(servers).every(isPlainObject) ? Object.entries(servers) : [];
  if (named.length === 0) throw coded('pastedNoServer');
  return named.map(([name, server]) => draftOf(name, server));
}

function draftOf(name: string, given: unknown): ServerDraft {
  const refuse = (reason: string): never => {
    throw coded('pastedServerBad', { name, reason });
  };
  const read = entry.safeParse(given);
  if (!read.success) return refuse(`Its ${read.error.issues[0]?.path.join('.')} has the wrong form.`);
  const {
    type,
    command,
    args,
    cwd,
    env,
    headers,
    serverUrl,
    httpUrl,
    url = serverUrl ?? httpUrl,
  } = read.data;
  if (type === 'sse') refuse('It uses the older SSE transport. Use its streamable HTTP address, often /mcp.');
  const [placeholder] = /\$\{[^}]{1,80}\}/.exec(JSON.stringify([url, env, headers])) ?? [];
  if (placeholder) refuse(`Put the value itself in place of ${placeholder}.`);

  // Some apps keep the arguments in the command.
  const program =
    args || /^([/~]|\w:\\)/.test(command ?? '') ? { command, args: args ?? [] } : placeFrom(command ?? '');
  const draft = serverDraft.safeParse({
    name,
    place: command ? { ...program, ...(cwd && { cwd }) } : { url },
    secrets: mapValues(command ? env : headers, String),
  });
  return draft.success ? draft.data : refuse(draft.error.issues[0]?.message ?? '');
}
