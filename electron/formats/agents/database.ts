// A session in another program's database is named like a file, as `opencode.db#ID`, and is then treated as one.
import { attempt } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import type { Loose } from '#shared/base/json';
import type { Keep } from '#shared/chat/actions';
import { openReadOnly } from '../../system/sqlite';
import type { AgentFormat, SessionDatabase } from './agent-format';
import type { Session } from './session';

/** The path of a session in a database, or in the one that holds another session. */
export const sessionPath = (path: string, id: string): string => `${fileOf(path)}#${id}`;

/** Any other path is returned as it is. */
export const fileOf = (path: string): string => path.replace(/(?<=\.db)#[\w-]*$/, '');

/** Its sessions' stamps, by their paths. */
export function sessionsIn(format: SessionDatabase, file: string): Map<string, string> {
  return reading(() => {
    using database = openReadOnly(file);
    return new Map(format.sessions(database).map(({ id, stamp }) => [sessionPath(file, id), stamp]));
  });
}

export function readStored(format: AgentFormat, path: string, keep?: Keep): Session {
  return reading(() => {
    using database = openReadOnly(fileOf(path));
    const log = format.newLog(path, keep);
    const id = path.slice(path.lastIndexOf('#') + 1);
    for (const record of format.database?.records(database, id) ?? []) log.add(record);
    return log.session();
  });
}

/** A column of JSON. One that is damaged costs only itself. */
export const jsonColumn = (text: unknown): Loose => attempt(() => ({ ...JSON.parse(String(text)) }))[1] ?? {};

export function reading<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw coded('databaseUnreadable', { reason: errorMessage(error) });
  }
}
