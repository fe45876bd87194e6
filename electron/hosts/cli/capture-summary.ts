import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { coded } from '#shared/base/errors';
import { asRecord } from '#shared/base/json';
import { LARGEST_SUMMARY, saveSession, sessionInput } from '../../features/agents/save-session';
import { decodeText } from '../../system/files';
import { openLibrary } from './open-library';
import type { Printing } from './output';
import { printResult } from './output';

/** JSON's escapes and UTF-16 both make the input larger than the summary in it. */
const LARGEST_INPUT = 6 * LARGEST_SUMMARY;
const HOW = 'Give the summary on standard input, as Markdown or as JSON with "title" and "summary".';

export async function summaryCommand(
  options: Printing & { title?: string; project?: string; agent?: string },
): Promise<void> {
  const { json, ...flags } = options;
  const session = sessionInput.safeParse({ ...fieldsIn(await readInput()), ...flags });
  if (!session.success) throw coded('summaryInvalid', { how: HOW, reason: z.prettifyError(session.error) });
  const receipt = await saveSession(await openLibrary(), session.data);
  printResult(options, receipt, () => `Saved "${receipt.title}" as ${receipt.id.slice(0, 8)}.`);
}

async function readInput(): Promise<string> {
  if (process.stdin.isTTY) throw new Error(HOW);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > LARGEST_INPUT) throw coded('sessionTooLarge');
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const [, text] = attempt(() => decodeText(bytes, { fatal: true }));
  if (text === null) throw coded('summaryNotUtf8');
  return text.trim();
}

function fieldsIn(text: string): object {
  if (!text.startsWith('{')) return { title: titleOf(text), summary: text };
  const [error, value] = attempt<unknown, Error>(() => JSON.parse(text));
  if (error) throw coded('summaryNotJson', { reason: error.message });
  // DotAIOS wraps the same fields in "session".
  return asRecord(asRecord(value).session ?? value);
}

function titleOf(markdown: string): string | undefined {
  const body = markdown.replace(/^---\r?\n.*?\n---\s/s, '').trim();
  return body.split('\n', 1)[0]?.replace(/^#+ /, '');
}
