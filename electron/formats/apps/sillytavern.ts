// A file for each chat: a line of facts, and then one for each message. Nothing has an id.

import { asList, asRecord, asText, type Loose } from '#shared/base/json';
import { type Turn, treeOf } from '../reading/many-chats';
import { spokenBy, wordsIn } from '../reading/parts';
import type { PartReader, SourceMessage, SourceTime } from '../reading/reader';
import { asTime } from '../reading/times';
import { toChat } from '../reading/to-chat';
import { localisedTime } from '../web/localised-time';

const isMessage = (record: Loose): boolean =>
  'mes' in record && ('is_user' in record || 'send_date' in record);

export const sillyTavern: PartReader = {
  recognises: (record) => isMessage(record) || ('user_name' in record && 'character_name' in record),

  async *read(records, source) {
    const entries = records.filter((each) => isMessage(each) && !isAppsOwn(each));
    yield toChat(
      {
        agent: 'sillytavern',
        date: timeOf(records[0]?.create_date),
        project: asText(entries.find(({ is_user }) => !is_user)?.name),
        ...treeOf(entries.map(turnOf)),
      },
      source,
    );
  },
};

/** Help, and the record of a tool's call. A comment is the person's. */
function isAppsOwn({ is_system, name, extra }: Loose): boolean {
  const { type, tool_invocations } = asRecord(extra);
  const isTyped = type === 'comment' || type === 'narrator';
  return is_system === true && !isTyped && Boolean(type || tool_invocations || name === 'SillyTavern System');
}

/** ISO, milliseconds, "April 26, 2024 6:06am" or "2024-4-26 @06h 06m 40s 123ms". */
function timeOf(value: unknown): SourceTime {
  if (typeof value !== 'string' || /^\d+$|^[\d-]+T/.test(value)) return asTime(value);
  return localisedTime(value.replace(/@ ?(\d+)h ?(\d+)m ?(\d+)s.*/, ' $1:$2:$3'));
}

/** Swipes are other versions of a reply. The chosen one may have been edited since, so `mes` has its text. */
function turnOf(entry: Loose): Turn {
  const swipes = asList(entry.swipes);
  const chosen = Number(asTime(entry.swipe_id) ?? 0);
  const ways = swipes.flatMap((mes, at) =>
    at === chosen ? [] : [[readMessage({ ...entry, ...asRecord(asList(entry.swipe_info)[at]), mes })]],
  );
  const position = Math.max(0, Math.min(chosen || 0, ways.length));
  return { ways: ways.toSpliced(position, 0, [readMessage(entry)]), chosen: position };
}

function readMessage({ mes, is_user, is_system, send_date, extra }: Loose): SourceMessage {
  // "System" is its word for a message that is hidden from the model.
  const shared = { time: timeOf(send_date), excluded: is_system === true };
  return spokenBy(is_user ? 'user' : 'assistant', wordsIn(mes), {
    model: asText(asRecord(extra).model),
    ...shared,
  });
}
