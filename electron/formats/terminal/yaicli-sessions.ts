// What YAICLI's own files say besides the fields that they share with ours.
import { posix } from 'node:path';
import { asList, asText, isRecord } from '#shared/base/json';
import { chatFile } from '../apps/chat-file';
import { finderBy } from '../reading/neighbours';
import type { FileReader, RecordReader } from '../reading/reader';
import { isoTime } from '../reading/times';
import { projectAt } from '../reading/to-chat';
import { roleOf } from './fields';

/** The local time of the last save, then the title, which may itself hold "-title-". */
const FILE_NAME = /(?:^|\/)(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-title-([^/]*)\.json$/i;

/** 02/01/2027 could be either of two days, so the file's name or time is believed instead. */
const DAY_OR_MONTH = /^\d{1,2}[./-]\d/;

export const yaicliSession: RecordReader = {
  recognises: (record) => !('id' in record) && chatFile.recognises(record),

  read(record, source) {
    const [, year, month, day, hour, minute, second, title] = FILE_NAME.exec(source.path) ?? [];
    const saved = year && isoTime(`${year}-${month}-${day}T${hour}:${minute}:${second}`);
    const times = [record.created_at, record.date, record.updated, record.updated_at, saved]
      .filter(
        (time): time is string => isoTime(asText(time)) !== undefined && !DAY_OR_MONTH.test(String(time)),
      )
      .sort((a, b) => Date.parse(a) - Date.parse(b));
    const filled = {
      ...record,
      history: asList(record.history).map((entry) =>
        isRecord(entry) ? { ...entry, role: roleOf(entry.role) ?? entry.role } : entry,
      ),
      title: asText(record.title) ?? title,
      date: times[0],
      updated: times.at(-1),
      project: record.project ?? projectAt(asText(record.cwd)),
    };
    return chatFile.read(filled, source);
  },
};

const findChatIn = finderBy((path) => (FILE_NAME.test(path) ? [posix.dirname(path)] : []));

/** What tools printed is kept beside the chats, and may look like anything, a transcript included. */
export const yaicliToolOutput: FileReader = {
  recognises(source) {
    const end = source.path.indexOf('/tool-outputs/');
    return end > 0 && findChatIn(source, source.path.slice(0, end)) !== undefined;
  },
  async *read() {},
};
