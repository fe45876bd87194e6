import { opensWithJson } from '../json/lines';
import type { FileReader, SourceChat } from '../reading/reader';
import { wholeText } from '../reading/text-stream';
import { isoTime } from '../reading/times';
import { toChat } from '../reading/to-chat';
import { turnsOf } from './dotaios-turns';

/** An editor may have put a blank line or a heading above it. */
const FRONT_MATTER = /^(?:.*\n){0,3}?--- *\n((?:.*\n){1,200}?)--- *(?:\n|$)/;

export const dotaios: FileReader = {
  recognises({ head }) {
    if (opensWithJson(head)) return false;
    const { fields } = split(head.replace(/\r\n?/g, '\n'));
    return fields.has('session_id') && (fields.has('captured_at') || fields.has('source_type'));
  },

  async *read(source) {
    const { fields, body } = split(await wholeText(source));
    const date = isoTime(fields.get('captured_at'));
    const turns = Number(fields.get('turns'));
    const messages = fields.get('source_type') === 'save-session' ? [] : turnsOf(body, turns, date);
    const agent = fields.get('agent');
    const session: SourceChat = {
      agent: 'dotaios',
      // Models wrote the older summaries, and made up the same ids again and again.
      sourceId: date && `${fields.get('session_id')} ${date}`,
      title: fields.get('title'),
      project: fields.get('project'),
      date,
      extra: agent ? { source_agent: agent } : undefined,
      messages,
    };
    if (messages.length > 0) yield toChat(session, source);
    else {
      const title = session.title ?? /^# +(.+)/m.exec(body)?.[1];
      const whole = { role: 'assistant', content: body.trim(), time: date } as const;
      yield toChat({ ...session, kind: turns > 0 ? 'chat' : 'summary', title, messages: [whole] }, source);
    }
  },
};

/** Not a job for a YAML parser, which would turn an id such as 1234e567 into a number. */
function split(text: string): { fields: Map<string, string>; body: string } {
  const [whole = '', front = ''] = FRONT_MATTER.exec(text) ?? [];
  const fields = new Map<string, string>();
  for (const [, key = '', rest = ''] of front.matchAll(/^(\w+) *:(.*)/gm)) {
    const value = rest.trim();
    if (value && value !== 'null') fields.set(key.toLowerCase(), unquoted(value));
  }
  return { fields, body: text.slice(whole.length) };
}

function unquoted(value: string): string {
  if (/^".*"$/.test(value)) return value.slice(1, -1).replace(/\\(["\\])/g, '$1');
  return /^'.*'$/.test(value) ? value.slice(1, -1).replaceAll("''", "'") : value;
}
