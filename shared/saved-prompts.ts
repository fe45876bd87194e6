import { maxBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import { nameKey } from './base/text';

/** `name` is its file's, without `.md`. */
export const savedPrompt = z.object({ name: z.string(), text: z.string() });
export type SavedPrompt = z.infer<typeof savedPrompt>;

/** One whose file cannot be read has a `problem`, and no text. */
export type ListedPrompt = SavedPrompt & { problem?: string };

/** Makes, rewrites, renames or deletes one. `before` is the prompt as the user saw it. */
export const promptChange = z.object({ before: savedPrompt, after: savedPrompt }).partial();
export type PromptChange = z.infer<typeof promptChange>;

/** Words alone, so that code such as `style={{ color: 'red' }}` is left as it is. */
const VARIABLE = /\{\{ *([\p{L}\p{N}_][\p{L}\p{M}\p{N}_ -]{0,60})\}\}/gu;

/** In order, each once. */
export function variablesIn(text: string): string[] {
  return uniq([...text.matchAll(VARIABLE)].map(([, name = '']) => name.trim()));
}

/** In one pass, so that braces in a value stay text. */
export function filledIn(text: string, values: ReadonlyMap<string, string>): string {
  return text.replace(VARIABLE, (whole, name: string) => values.get(name.trim()) ?? whole);
}

/** The prompt whose `/name` a text begins with, and what follows that. A name may have spaces. */
export function promptCalledBy(
  typed: string,
  prompts: ListedPrompt[],
): { prompt: ListedPrompt; rest: string } | undefined {
  if (!typed.startsWith('/')) return undefined;
  const calls = prompts.flatMap((prompt) => {
    const end = prompt.name.normalize().length + 1;
    const isNamed = nameKey(typed.slice(1, end)) === nameKey(prompt.name) && !typed[end]?.trim();
    return isNamed ? { prompt, rest: typed.slice(end).trim() } : [];
  });
  return maxBy(calls, ({ prompt }) => prompt.name.length);
}

/** Those whose names continue what is typed. */
export function promptCompletions(typed: string, prompts: ListedPrompt[]): ListedPrompt[] {
  if (!typed.startsWith('/')) return [];
  return prompts.filter(({ name }) => nameKey(name).startsWith(nameKey(typed.slice(1))));
}

/** Few enough characters for 255 bytes, with room for what sync adds to a conflict's name. */
export const LONGEST_NAME = 50;

/** The nearest name that every system takes for a file. */
export function portableName(name: string): string {
  const plain = name.replace(/\s+/g, ' ').replace(/[\\/:*?"<>|~\p{Cc}\p{Cs}]/gu, '-');
  return [...plain]
    .slice(0, LONGEST_NAME)
    .join('')
    .replace(/^[. ]+|[. ]+$/g, '')
    .replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, '$1-');
}
