// Its database also holds the user's keys and accounts. Only the three tables of sessions are ever asked for.
import { join } from 'node:path';
import { asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import { asTime } from '../reading/times';
import { type AgentFormat, addedBy, homeFolder } from './agent-format';
import { jsonColumn } from './database';
import { joined } from './message-text';
import { TurnLog } from './turn-log';
import { asCount, sumOf } from './work';

const STAMPS = `SELECT id, json_array(time_updated, (
    SELECT id || time_updated FROM message WHERE session_id = session.id ORDER BY time_created DESC, id DESC LIMIT 1
  )) AS stamp FROM session WHERE parent_id IS NULL`;
const SESSION = 'SELECT id, parent_id, directory, title, time_created FROM session WHERE id = ?';
const MESSAGES = 'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id';
const PARTS = 'SELECT data FROM part WHERE message_id = ? ORDER BY id';

const UNTITLED = /^New session - \d{4}-/;
/** `opencode run` puts quotes around a prompt that has spaces. What was piped to it follows. */
const QUOTED = /^"((?=[^"]* )(?:[^"\\]|\\.)*)"(?=\n|$)/s;

export const openCode: AgentFormat = {
  agent: 'opencode',
  isOwn: ({ info, messages }) =>
    isRecord(info) && asRecords(messages).some((each) => each.info && each.parts),
  isOwnOpening: (head) => /"info":\s*\{/.test(head) && /"(?:id|sessionID)":\s*"ses_/.test(head),
  newLog: (path, keep) => new OpenCodeLog(path, keep),
  database: {
    name: /opencode[^\\/]*\.db$/,
    sessions: (database) =>
      database
        .prepare(STAMPS)
        .all()
        .map(({ id, stamp }) => ({ id: String(id), stamp: String(stamp) })),
    // In the form that `opencode export` has.
    *records(database, id) {
      const { parent_id, time_created, ...info } = database.prepare(SESSION).get(id) ?? {};
      yield { info: { ...info, parentID: parent_id, time: { created: time_created } }, messages: [] };
      const parts = database.prepare(PARTS);
      for (const { id: message = null, data } of database.prepare(MESSAGES).iterate(id))
        yield {
          info: { ...jsonColumn(data), id: message },
          parts: parts.all(message).map((part) => jsonColumn(part.data)),
        };
    },
  },

  defaultRoot: () => join(homeFolder('.local/share', process.env.XDG_DATA_HOME), 'opencode'),
  folders: /^$/,
  transcripts: /^opencode[^/]*\.db$/,
  resume: (id) => `opencode --session ${id}`,
  connect: addedBy('opencode mcp add'),
};

class OpenCodeLog extends TurnLog {
  add(record: Loose): boolean {
    const info = asRecord(record.info);
    if (!record.messages) return this.addMessage(info, asRecords(record.parts));
    const title = asText(info.title);
    Object.assign(this.found, {
      id: asText(info.id),
      cwd: asText(info.directory),
      title: title && !UNTITLED.test(title) ? title : undefined,
      date: asTime(asRecord(info.time).created),
      isSubagent: Boolean(info.parentID),
    });
    for (const message of asRecords(record.messages))
      this.addMessage(asRecord(message.info), asRecords(message.parts));
    return true;
  }

  private addMessage(info: Loose, parts: Loose[]): true {
    const { created, completed } = asRecord(info.time);
    const stamp = { id: asText(info.id), time: asTime(created), model: asText(info.modelID) };
    const wordsOf = ({ type, text, synthetic, ignored }: Loose): string =>
      (type === 'text' && !synthetic && !ignored && asText(text)) || '';
    if (info.role === 'user') {
      const unquoted = (_all: string, text: string): string => text.replaceAll('\\"', '"');
      this.say('user', joined(parts.map(wordsOf)).replace(QUOTED, unquoted), stamp);
    }
    if (info.role !== 'assistant') return true;
    for (const part of info.summary === true ? [] : parts) {
      // Half of a secret would get past redaction.
      const isStreaming = !completed && isRecord(part.time) && !part.time.end;
      if (!isStreaming) this.say('assistant', wordsOf(part), stamp);
      if (part.type === 'tool') this.addTool(part);
    }
    const { input, output, reasoning, cache } = asRecord(info.tokens);
    const { read, write } = asRecord(cache);
    this.work.used({
      input: sumOf(input, read, write),
      output: sumOf(output, reasoning),
      cached: read,
      cacheWritten: write,
      cost: info.cost,
      model: stamp.model,
    });
    return true;
  }

  private addTool({ callID, tool, state }: Loose): void {
    const { status, input, output, error, metadata } = asRecord(state);
    const { exit, diff, sessionId } = asRecord(metadata);
    const id = asText(callID);
    // Its arguments have yet to arrive.
    if (status === 'pending') return;
    this.work.call({ id, name: asText(tool) ?? '', input });
    if (status === 'running') return;
    const failed = status === 'error';
    this.work.result(id, {
      failed,
      output: asText(output ?? error),
      exit: asCount(exit),
      diff: asText(diff),
    });
    if (typeof sessionId === 'string') this.work.delegated(id, sessionId);
  }
}
