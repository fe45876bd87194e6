import { attempt, memoize, sumBy } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { activePath } from '#shared/chat/tree';
import type { MemoryEvent } from '#shared/ipc/memory';
import { LASTING_NOTE, projectSlug, signalsPath } from '#shared/memory';
import { itemText, userWritten } from '#shared/note-parts';
import { labelsInUse, listMarks } from '../../store/index/list';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { statIn } from '../../store/library/own-files';
import { readEvents, readSignals } from '../../store/notes/events';
import { dayOf, notesIn, projectNotePath, readNote } from '../../store/notes/note-files';
import { projectRecords } from '../../store/notes/project-records';
import { privateProjects } from '../../store/privacy/privacy';
import { seenBy, type Visibility, visibilityOf } from '../../store/privacy/visibility';

const MOST_MIB = 16;
const MOST_PROJECT_NOTES = 1000;
const MOST_SIGNALS = 10_000;
const MOST_EVENTS = 100_000;
const RECORDS = 3;
const LINES = 8;

export interface BriefScope {
  project?: string;
  /** Leaves out even the lasting memory, which belongs to no project. */
  isConfined?: boolean;
}

export interface BriefSection {
  heading: string;
  text: string;
  /** Each line stands alone. */
  isList?: boolean;
}

/** What the brief is made of, whole and in order. Past a cap it throws, so that no choice depends on size. */
export function briefSections(library: Library, scope: BriefScope, now: Date): BriefSection[] {
  const { isConfined } = scope;
  const project = scope.project && projectRecords(library).currentName(scope.project);
  const visibility = visibilityOf(library, project);
  const notes = isConfined ? [] : [{ heading: 'Lasting memory', path: LASTING_NOTE }];
  within(notesIn(library, 'memory/projects'), MOST_PROJECT_NOTES, 'notes in memory/projects');
  if (project && visibility.shows({ project }) && !mayBePrivateCopy(library, project))
    notes.push({ heading: `Project: ${project}`, path: projectNotePath(library, project) });
  const days = [dayOf(now, 1), dayOf(now)];
  assertSize(library, [...notes.map(({ path }) => path), ...days.map(signalsPath), 'memory/events.jsonl']);

  const isFromPublicChat = memoize(visibilityOf(library).showsId);
  const latest = (lines: { day: string; text: string; project?: string; chat?: string }[]): string =>
    lines
      .filter((line) => visibility.shows(line) && (!line.chat || isFromPublicChat(line.chat)))
      .slice(-LINES)
      .reverse()
      .map((line) => `- ${line.day}${line.project && !project ? ` (${line.project})` : ''}: ${line.text}`)
      .join('\n');

  const linesIn = memoize((path: string): Set<string> => {
    const [, note] = attempt(() => userWritten(readNote(library, path)));
    return new Set(note?.split('\n').map(itemText));
  });
  // A receipt is history: the note may have been corrected since.
  const stillHolds = ({ type, summary, destination_path: path }: MemoryEvent): boolean =>
    type !== 'memory-promotion' ||
    (!!path && summary.split('\n').every((line) => !line.trim() || linesIn(path).has(itemText(line))));

  const signals = within(readSignals(library, now), MOST_SIGNALS, 'signals from today and yesterday');
  const events = within(readEvents(library), MOST_EVENTS, 'events in memory/events.jsonl')
    // A signal has a line of its own, and "session-only" was a choice not to pass the text on.
    .filter((event) => !['signal', 'session-only'].includes(String(event.destination_type)))
    .filter((event) => days.includes(dayOf(new Date(event.ts))) && stillHolds(event))
    .map(({ ts, type, summary, project, chat }) => ({
      day: dayOf(new Date(ts)),
      text: `${type}: ${summary}`.replace(/\s+/g, ' '),
      project,
      chat,
    }));
  return [
    ...notes.map(({ heading, path }) => ({ heading, text: userWritten(readNote(library, path)) })),
    ...sessionRecords(library, visibility),
    { heading: 'Recent signals', text: latest(signals), isList: true },
    { heading: 'Recent events', text: latest(events), isList: true },
  ];
}

/** OneDrive adds a computer's name to a conflict copy's, and that may look like the name of another project. */
function mayBePrivateCopy(library: Library, project: string): boolean {
  const slug = projectSlug(project);
  return (
    privateProjects(library).some((name) => slug.startsWith(`${projectSlug(name)}-`)) &&
    !labelsInUse(library.index).projects.some(({ name }) => projectSlug(name) === slug)
  );
}

function sessionRecords(library: Library, { shows }: Visibility): BriefSection[] {
  const sections: BriefSection[] = [];
  const rows = listMarks(library.index, { kind: 'summary' });
  for (const { id } of rows.filter(shows)) {
    const [, stored] = attempt(() => loadChat(library, id));
    const chat = stored && seenBy(library, 'agent', stored.chat);
    if (!chat || !shows(chat) || activePath(chat)[0]?.excluded) continue;
    const facts = [dayOf(new Date(chat.date)), chat.agent, chat.project, `id ${id.slice(0, 8)}`];
    // The first message alone: a record can be continued as a chat, and the rest is a transcript.
    const summary = activePath(chat)[0]?.content.replace(/^## /gm, '### ') ?? '';
    sections.push({
      heading: `Session: ${chat.title}`,
      text: `${facts.filter(Boolean).join(' · ')}\n\n${summary}`,
    });
    if (sections.length === RECORDS) break;
  }
  return sections;
}

function within<Item>(items: Item[], most: number, what: string): Item[] {
  if (items.length <= most) return items;
  throw coded('briefTooMany', { most: most.toLocaleString('en'), what });
}

function assertSize(library: Library, paths: string[]): void {
  const sizeOf = (path: string): number => statIn(library, path)?.size ?? 0;
  if (sumBy(paths, sizeOf) <= MOST_MIB * 2 ** 20) return;
  const [largest] = paths.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  throw coded('briefTooLarge', { limit: MOST_MIB, largest });
}
