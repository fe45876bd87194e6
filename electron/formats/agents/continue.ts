import { basename } from 'node:path';
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { hashOf } from '../../system/hash';
import { asKeyword, asTime } from '../reading/times';
import { type AgentFormat, folderAt, homeFolder } from './agent-format';
import { blockTexts, joined } from './message-text';
import { TurnLog } from './turn-log';

const UNTITLED = /^(?:Untitled|New) Session$/;
const UNFINISHED = ['generating', 'generated', 'calling'];

export const continueDev: AgentFormat = {
  agent: 'continue',
  isOwn: (record) =>
    'sessionId' in record &&
    Array.isArray(record.history) &&
    ('workspaceDirectory' in record || asRecords(record.history).some((item) => 'message' in item)),
  isOwnOpening: (head) =>
    /"history":\s*\[/.test(head) &&
    (/"(?:workspaceDirectory|contextItems)":/.test(head) ||
      /^\s*\{\s*"sessionId":.*"message":\s*\{/s.test(head)),
  newLog: (path, keep) => new ContinueLog(path, keep),
  companion: {
    pathFor: () => 'sessions.json',
    factsIn(list, transcript) {
      const id = basename(transcript, '.json');
      return { date: asTime(asRecords(list).find(({ sessionId }) => sessionId === id)?.dateCreated) };
    },
  },

  defaultRoot: () => homeFolder('.continue', process.env.CONTINUE_GLOBAL_DIR),
  folders: /^sessions$/,
  transcripts: /^sessions\/(?!sessions\.json)[^/]+\.json$/,
  // It can resume only its last session, but go on from a copy of any.
  resume: (id) => `cn --fork ${id}`,
  connect: ({ command, args }) => ({
    file: '~/.continue/config.yaml',
    line: `mcpServers:\n  - name: backscroll\n    command: ${JSON.stringify(command)}\n    args: ${JSON.stringify(args)}`,
  }),
};

class ContinueLog extends TurnLog {
  add({ sessionId, title, workspaceDirectory, history }: Loose): boolean {
    const { found } = this;
    found.id = asText(sessionId);
    found.cwd = folderAt(workspaceDirectory);
    found.title = UNTITLED.test(asText(title) ?? '') ? undefined : asText(title);
    let summary: string | undefined;
    for (const item of asRecords(history)) {
      const { role: speaker, content, usage } = asRecord(item.message);
      const role = asKeyword(speaker);
      // The command line puts a summary in the place of all that came before. The editor only adds one.
      if (found.said.length === 0 && typeof content === 'string' && content === item.conversationSummary) {
        [found.isTail, summary] = [true, content];
        continue;
      }
      if (role !== 'user' && role !== 'assistant') continue;
      const { prompt_tokens, completion_tokens, prompt_tokens_details, model } = asRecord(usage);
      const name = asText(model ?? asRecords(item.promptLogs)[0]?.modelTitle);
      // Messages are known by their text, and the same words may follow each of several summaries.
      const id = summary && found.said.length === 0 ? hashOf(summary) : undefined;
      this.say(role, joined(blockTexts(content)), { id, model: name });
      for (const state of asRecords(item.toolCallStates ?? [item.toolCallState])) this.addTool(state);
      const cached = asRecord(prompt_tokens_details).cached_tokens;
      this.work.used({ input: prompt_tokens, output: completion_tokens, cached, model: name });
    }
    return true;
  }

  private addTool({ toolCallId, toolCall, parsedArgs, status, output }: Loose): void {
    const text = asRecords(output)
      .flatMap(({ content }) => asText(content) ?? [])
      .join('\n');
    const name = asText(asRecord(asRecord(toolCall).function).name) ?? '';
    const diff = /^Successfully .*\nDiff:\n/.test(text) ? text : undefined;
    this.work.call({
      id: asText(toolCallId),
      name: name.replace(/^builtin_/, ''),
      input: parsedArgs,
      result: UNFINISHED.includes(asText(status) ?? '')
        ? undefined
        : { failed: status !== 'done', output: text, diff },
    });
  }
}
