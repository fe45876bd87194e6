import { dirname } from 'node:path';
import { asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import { asTime } from '../reading/times';
import { type AgentFormat, homeFolder } from './agent-format';
import { blockTexts, joined } from './message-text';
import { TurnLog } from './turn-log';
import { sumOf } from './work';

/** A skill's whole text stands in the place of the command that called it. */
const SKILL = /^<skill name="([^"]+)" location="[^"]*">\n.*?\n<\/skill>\s*/s;
/** So does a file's, for `@file` on the command line. */
const FILES = /^(?:<file name="[^"\n]*">.*?<\/file>\n)+/s;
const EXIT_CODE = /\s*Command exited with code (\d+)$/;

export const pi: AgentFormat = {
  agent: 'pi',
  // LocalGPT's sessions began as a copy of this format, but its lines make no tree.
  isOwn: (record) =>
    record.type === 'session'
      ? 'version' in record && 'cwd' in record && !('compactionCount' in record)
      : record.type === 'message' && 'parentId' in record && isRecord(record.message),
  isOwnOpening: (head) => /"type": ?"session"/.test(head) && /"parentId":/.test(head),
  newLog: (path, keep) => new PiLog(path, keep),
  kinFolders: (path) => [dirname(path)],

  defaultRoot: () => homeFolder('.pi/agent', process.env.PI_CODING_AGENT_DIR),
  folders: /^sessions(\/[^/]+)?$/,
  transcripts: /^sessions\/[^/]+\/[^/]+\.jsonl$/,
  resume: (id) => `pi --session ${id}`,
};

class PiLog extends TurnLog {
  add(record: Loose): boolean {
    const { found } = this;
    const message = asRecord(record.message);
    if (record.type === 'session') {
      found.id ??= asText(record.id);
      found.cwd ??= asText(record.cwd);
      found.date ??= asTime(record.timestamp);
      const parent = /_([\w-]+)\.jsonl$/.exec(asText(record.parentSession) ?? '')?.[1];
      if (parent) found.sources = { ids: [parent] };
      return true;
    }
    if (message.role === 'toolResult') {
      const [output, exit] = blockTexts(message.content).join('\n').split(EXIT_CODE);
      const failed = message.isError === true;
      return this.work.result(asText(message.toolCallId), {
        output,
        failed,
        exit: failed ? Number(exit ?? 0) : 0,
      });
    }
    if (record.type === 'session_info') found.title = asText(record.name);
    return this.linked(record.id, record.parentId, () => this.addMessage(record, message));
  }

  private addMessage({ id, timestamp }: Loose, { role, content, command, model, usage }: Loose): void {
    const stamp = { id: asText(id), time: asTime(timestamp), model: asText(model) };
    if (role === 'user')
      this.say(role, joined(blockTexts(content)).replace(FILES, '').replace(SKILL, '/skill:$1 '), stamp);
    if (role === 'bashExecution' && typeof command === 'string') this.say('user', `!${command}`, stamp);
    if (role !== 'assistant') return;
    this.say(role, joined(blockTexts(content)), stamp);
    for (const { type, id, name, arguments: input } of asRecords(content))
      if (type === 'toolCall') this.work.call({ id: asText(id), name: asText(name) ?? '', input });
    const { input, output, cacheRead, cacheWrite, cost } = asRecord(usage);
    this.work.used({
      input: sumOf(input, cacheRead, cacheWrite),
      output,
      cached: cacheRead,
      cacheWritten: cacheWrite,
      cost: asRecord(cost).total,
      model: stamp.model,
    });
  }
}
