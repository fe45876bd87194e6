import { z } from 'zod';

const NO_PLACE = 'Give a command, or an address that starts with http:// or https://.';

const name = z.string().trim().min(1, 'Give the server a name.').max(60, 'A name can have 60 characters.');
/** A program to start, with its arguments, or the address of a server that is running. */
const place = z.union(
  [
    z.object({ command: z.string().min(1, NO_PLACE), args: z.array(z.string()), cwd: z.string().optional() }),
    z.object({ url: z.url({ protocol: /^https?$/, error: NO_PLACE }) }),
  ],
  { error: NO_PLACE },
);

/** An MCP server as the settings hold it. Its variables or headers are only named: the keychain has their values. */
export const toolServer = z.object({ name, place, secretNames: z.array(z.string()) });
/** A secret without a value keeps the one that it has. */
export const serverDraft = z.object({ name, place, secrets: z.record(z.string(), z.string().nullable()) });
