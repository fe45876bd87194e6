// What `/chat save` writes: the model's own history, with the context and the files that the CLI put in it.

import { asList, asRecord, asRecords } from '#shared/base/json';
import { parseJson } from '../reading/parse-json';
import type { FileReader } from '../reading/reader';
import { wholeText } from '../reading/text-stream';
import { geminiCli, utteranceIn } from './gemini-cli';
import { opensPrivately, sessionChat } from './session';

const NAME = /(?:^|\/)checkpoint(?:-[^/]*)?\.json$/;
const SET_UP = /"text":\s*"(?:<session_context>|This is the Gemini CLI\. We are setting up)/;

export const geminiCheckpoint: FileReader = {
  recognises: ({ head, path }) =>
    /^\s*(?:\[|\{\s*"history":\s*\[)\s*\{\s*"(?:role|parts)":/.test(head) &&
    /"parts":/.test(head) &&
    (NAME.test(path) || SET_UP.test(head)),

  async *read(source) {
    const saved: unknown = parseJson(await wholeText(source));
    const said = asRecords(asRecord(saved).history ?? saved).flatMap(
      ({ role, parts }) =>
        utteranceIn({ type: role === 'model' ? 'gemini' : role, content: asList(parts) }) ?? [],
    );
    yield await sessionChat(geminiCli.agent, { said, isPrivate: opensPrivately(said) }, source);
  },
};
