// Claude Code's envelope, around Gemini CLI's messages.
import { dirname } from 'node:path';
import { asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import { asTime } from '../reading/times';
import { type AgentFormat, homeFolder } from './agent-format';
import { connectsAs, utteranceIn } from './gemini-cli';
import { withoutTags } from './message-text';
import { TurnLog } from './turn-log';
import { asCount } from './work';

const INJECTED_TAGS = ['system-reminder', 'qwen:user-prompt-submit-context', 'task-notification'];
/** The lines of its own that bear on the conversation. The others repeat it, at length. */
const TELLING = ['rewind', 'custom_title', 'slash_command'];

export const qwenCode: AgentFormat = {
  agent: 'qwen-code',
  isOwn: (record) =>
    'parentUuid' in record &&
    (Array.isArray(asRecord(record.message).parts) || isRecord(record.systemPayload)),
  isOwnOpening: (head) =>
    /"parentUuid":/.test(head) &&
    /^"message":\s*\{\s*(?:"role":\s*"\w+",\s*)?"parts":/.test(head.slice(head.search(/"message":\s*\{/))),
  newLog: (path, keep) => new QwenLog(path, keep),
  kinFolders: (path) => [dirname(path)],
  subagentFolder: (session) => `../subagents/${session}`,

  defaultRoot: () => homeFolder('.qwen', process.env.QWEN_HOME),
  folders: /^projects(\/[^/]+(\/chats(\/archive)?)?)?$/,
  transcripts: /^projects\/[^/]+\/chats\/(archive\/)?[^/.]+\.jsonl$/,
  hooks: { file: 'settings.json', afterReply: 'Stop', atEnd: 'SessionEnd' },
  resume: (id) => `qwen --resume ${id}`,
  connect: connectsAs('qwen'),
};

class QwenLog extends TurnLog {
  /** A command that the next prompt is the expansion of. */
  private command?: string;

  add(record: Loose): boolean {
    const { type, subtype, uuid, parentUuid } = record;
    if (type === 'tool_result') return this.addResult(record);
    if (type !== 'user' && type !== 'assistant' && !TELLING.includes(asText(subtype) ?? '')) return false;
    const { found } = this;
    if (!found.id) {
      found.isSubagent = record.isSidechain === true;
      const id = asText(record.sessionId);
      found.id = id && found.isSubagent ? `${id}/${asText(record.agentId) ?? ''}` : id;
      found.cwd = asText(record.cwd);
      found.sources = { ids: [asText(asRecord(record.forkedFrom).sessionId) ?? []].flat() };
    }
    return this.linked(uuid, parentUuid, () => this.addLine(record));
  }

  private addLine({ type, subtype, provenance, systemPayload, message, ...line }: Loose): void {
    const { customTitle, displayText, rawCommand, sentToModel } = asRecord(systemPayload);
    const { parts } = asRecord(message);
    const stamp = { id: asText(line.uuid), time: asTime(line.timestamp), model: asText(line.model) };
    if (subtype === 'custom_title') this.found.title = asText(customTitle);
    if (subtype === 'slash_command' && sentToModel === true) this.command = asText(rawCommand);
    if (type === 'user') {
      const isTyped = provenance
        ? provenance === 'real_user'
        : !subtype || subtype === 'mid_turn_user_message';
      const text = this.command ?? utteranceIn({ type, content: parts, displayContent: displayText })?.text;
      if (isTyped) this.say('user', withoutTags(text ?? '', INJECTED_TAGS), stamp);
      this.command = undefined;
    } else if (type === 'assistant') {
      this.command = undefined;
      this.say('assistant', utteranceIn({ type: 'gemini', content: parts })?.text, stamp);
      for (const { functionCall } of asRecords(parts)) {
        const { id, name, args } = asRecord(functionCall);
        if (typeof name === 'string') this.work.call({ id: asText(id), name, input: args });
      }
      const {
        promptTokenCount: input,
        candidatesTokenCount: output,
        ...usage
      } = asRecord(line.usageMetadata);
      this.work.used({ input, output, cached: usage.cachedContentTokenCount, model: stamp.model });
    }
  }

  private addResult({ message, toolCallResult }: Loose): boolean {
    const { callId, status, resultDisplay } = asRecord(toolCallResult);
    const { fileDiff, exitCode, output, subagentName } = asRecord(resultDisplay);
    const answer = asRecord(asRecords(asRecord(message).parts)[0]?.functionResponse);
    const response = asRecord(answer.response);
    const id = asText(callId ?? answer.id);
    if (typeof subagentName === 'string') this.work.delegated(id, `agent-${subagentName}-${id}`);
    return this.work.result(id, {
      failed: status === 'error' || status === 'cancelled' || Boolean(response.error),
      exit: asCount(exitCode),
      output: asText(output ?? response.output ?? response.error),
      diff: asText(fileDiff),
    });
  }
}
