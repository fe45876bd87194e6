import type { FileReader } from '../../formats/reading/reader';
import { wholeText } from '../../formats/reading/text-stream';
import { importPrompts } from '../prompts/history';
import { parsePrompts } from '../prompts/history-file';

const ENTRY = /^# \d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?[ \t]*[\r\n]+\+/m;

/** Many terminal programs keep their history in this layout, so inside a folder the name must say whose it is. */
export const yaicliPrompts: FileReader = {
  recognises: ({ head, path, isChosen }) =>
    (isChosen || /yaicli[_/]history$/i.test(path)) && ENTRY.test(head.slice(0, 200)),

  async *read(source) {
    const text = await wholeText(source);
    // YAICLI's slash commands mean nothing here.
    const prompts = parsePrompts(text.slice(text.search(ENTRY))).filter(
      (prompt) => !/^\/[a-z?]+(\s|$)/.test(prompt.text),
    );
    yield { noun: 'prompt', run: ({ home }) => importPrompts(home, prompts) };
  },
};
