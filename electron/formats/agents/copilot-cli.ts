import { asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import { asTime } from '../reading/times';
import { type AgentFormat, addedBy, homeFolder } from './agent-format';
import { withoutTags } from './message-text';
import { TurnLog } from './turn-log';
import { asCount } from './work';

const OWN_TYPE = /^(?:session\.start|(?:user|assistant)\.message)$/;
const ID_IN_PATH = /session-state[\\/]([\w-]+)(?:[\\/]events)?\.jsonl$/;
/** Who else writes a `user.message`. */
const NOT_A_PERSON = /^(?:agent|skill|system|autopilot|schedule|notification)/;

export const copilotCli: AgentFormat = {
  agent: 'copilot-cli',
  isOwn: ({ type, data }) => isRecord(data) && OWN_TYPE.test(asText(type) ?? ''),
  isOwnOpening: (head) =>
    /"type": ?"(?:session\.start|user\.message)"/.test(head) && /"data": ?\{/.test(head),
  newLog: (path, keep) => new CopilotLog(path, keep),
  companion: {
    pathFor: () => 'workspace.yaml',
    factsIn: (value) => ({ title: asText(asRecord(value).name ?? asRecord(value).summary) }),
  },

  defaultRoot: () => homeFolder('.copilot', process.env.COPILOT_HOME),
  folders: /^session-state(\/[^/.]+)?$/,
  transcripts: /^session-state\/[^/]+(\/events)?\.jsonl$/,
  resume: (id) => `copilot --resume=${id}`,
  connect: addedBy('copilot mcp add'),
};

class CopilotLog extends TurnLog {
  private model?: string;
  /** Whether a prompt awaits its reply. Where none does, a hook may have heard one that was not logged. */
  private isAsked = false;
  private heard?: { text?: string; stamp: object };

  add(record: Loose): boolean {
    const data = asRecord(record.data);
    // A subagent writes into its parent's file. What it does counts, but not what it says.
    const isOwn = !record.agentId && !data.parentToolCallId;
    const mattered = isOwn && this.addWords(record, data);
    return this.addWork(record.type, data) || mattered;
  }

  private addWords({ type, id, timestamp }: Loose, data: Loose): boolean {
    const stamp = { id: asText(id), time: asTime(timestamp), model: asText(data.model) ?? this.model };
    switch (type) {
      case 'session.start':
        return this.begin(data);
      case 'session.model_change':
        this.model = asText(data.newModel);
        return true;
      case 'hook.start':
        if (data.hookType !== 'userPromptSubmitted') return false;
        this.heard = { text: asText(asRecord(data.input).prompt), stamp };
        return true;
      case 'user.message':
        this.isAsked = true;
        if (!data.isAutopilotContinuation && !NOT_A_PERSON.test(asText(data.source) ?? ''))
          this.say('user', withoutTags(asText(data.content) ?? '', ['system_notification']), stamp);
        return true;
      case 'assistant.message':
        if (!this.isAsked) this.say('user', this.heard?.text, this.heard?.stamp);
        [this.isAsked, this.heard] = [false, undefined];
        this.say('assistant', asText(data.content), stamp);
        return true;
      case 'session.task_complete':
        return this.say('assistant', asText(data.summary), stamp);
      default:
        return false;
    }
  }

  private begin({ sessionId, startTime, selectedModel, context, vscodeVersion }: Loose): boolean {
    const { found } = this;
    if (found.id) return false;
    const own = asText(sessionId);
    // A fork opens with its parent's lines.
    found.id = ID_IN_PATH.exec(this.path)?.[1] ?? own;
    if (own) found.sources = { ids: [own] };
    found.cwd = asText(asRecord(context).cwd);
    found.commit = asText(asRecord(context).headCommit);
    found.date = asTime(startTime);
    this.model = asText(selectedModel);
    // VS Code logs the same events beside its own record of a chat, whose messages have other ids.
    if (vscodeVersion) Object.assign(found, { agent: 'vscode-copilot', id: own && `${own}/events` });
    return true;
  }

  private addWork(type: unknown, data: Loose): boolean {
    const { work } = this;
    if (type === 'assistant.message') {
      const calls = asRecords(data.toolRequests).map(({ toolCallId, name, arguments: input }) =>
        work.call({ id: asText(toolCallId), name: asText(name) ?? '', input }),
      );
      return calls.includes(true);
    }
    if (type === 'tool.execution_complete') {
      const { content, detailedContent } = asRecord(data.result);
      return work.result(asText(data.toolCallId), {
        failed: data.success === false,
        exit: asCount(asRecord(data.shellExecution).exitCode),
        output: asText(content ?? asRecord(data.error).message)?.replace(/\n?<shellId: [^>\n]*>$/, ''),
        diff: asText(detailedContent),
      });
    }
    // Its `cost` counts premium requests, not dollars.
    const { model, inputTokens: input, outputTokens: output, ...usage } = asRecord(data.usage);
    const [cached, cacheWritten] = [usage.cacheReadTokens, usage.cacheWriteTokens];
    return type === 'session.usage_record' && work.used({ input, output, cached, cacheWritten, model });
  }
}
