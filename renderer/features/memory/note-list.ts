import type { MemoryContents } from '#shared/ipc/memory';
import { dailyLogPath, dayOfNote, IMPORTED_LOGS, LASTING_NOTE } from '#shared/memory';
import { INBOX, RECEIPTS } from '../../state/open-memory';

export interface ListedNote {
  path: string;
  title: string;
  group: string;
  /** Who reads it. */
  about: string;
  project?: MemoryContents['projects'][number];
}

const longDay = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export function listNotes({ projects, notes }: MemoryContents): ListedNote[] {
  // Swedish dates are ISO dates.
  const today = new Date().toLocaleDateString('sv');
  const isDated = (path: string): boolean =>
    !path.startsWith(IMPORTED_LOGS) && !Number.isNaN(Date.parse(dayOfNote(path) ?? ''));
  const all = [...new Set([...notes, dailyLogPath(today)])].sort();
  const dated = (folder: string, group: string, about: string): ListedNote[] =>
    all
      .filter((path) => isDated(path) && path.startsWith(folder))
      .reverse()
      .map((path) => {
        const day = dayOfNote(path);
        return {
          path,
          group,
          about,
          title: day === today ? 'Today' : longDay.format(new Date(`${day}T12:00`)),
        };
      });
  return [
    {
      path: INBOX,
      title: 'Inbox',
      group: '',
      about: 'What models noted this past month. Once you keep it, any provider may get it.',
    },
    {
      path: LASTING_NOTE,
      title: 'Lasting memory',
      group: '',
      about: 'Every chat starts with this, whichever provider it uses.',
    },
    {
      path: RECEIPTS,
      title: 'Receipts',
      group: '',
      about: 'A receipt for everything that you chose to remember from a chat.',
    },
    ...projects.map((project) => ({
      path: project.path,
      title: project.name,
      group: 'Projects',
      about: 'Every chat in this project starts with these notes, unless its memory is off.',
      project,
    })),
    ...dated(
      'memory/daily/',
      'Daily logs',
      'Chats start with two days of logs. A model’s notes go only to its provider.',
    ),
    ...dated('memory/signals/', 'Signals', 'The brief for other agents carries these for two days.'),
    ...all
      .filter((path) => path !== LASTING_NOTE && !isDated(path))
      .map((path) => ({
        path,
        title: path.slice('memory/'.length),
        group: 'Other notes',
        about: 'Search finds this note, but chats do not start with it.',
      })),
  ];
}
