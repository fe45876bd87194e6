import { uniq } from 'es-toolkit';
import type { Library } from '../../store/library/library';
import { readPrompts, recordPrompt, trimPrompts } from './history';

/** The prompt history, as the writer thread offers it. */
export const promptFunctions = {
  async listPrompts({ home }: Library): Promise<string[]> {
    await trimPrompts(home);
    return uniq((await readPrompts(home)).map(({ text }) => text).reverse());
  },
  recordPrompt: ({ home }: Library, text: string, chat?: string) => recordPrompt(home, text, chat),
  trimPrompts: ({ home }: Library) => trimPrompts(home),
};
