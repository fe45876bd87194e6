import { errorMessage } from '#shared/base/errors';
import { agentLabel } from '#shared/chat/agents';
import { isSameProject, projectKey } from '#shared/memory';
import type { SearchFilter } from '#shared/search';
import { NOTE_AGENT, type Operators, ROLES } from '#shared/search-operators';
import { type Catalogue, catalogueOf } from './catalogue';
import type { ChatIndex } from './chat-index';
import { filterSql, parseMoment } from './filter';
import { type Touched, touchedSql } from './turns';

/** Where one search looks. */
export interface Scope {
  index: ChatIndex;
  catalogue: Catalogue;
  /** By slot. */
  allowed: Uint8Array;
  role?: string;
  touched?: Touched;
}

/** Why a query's operators cannot be used, if they cannot. */
export function problemWith({ role, since, before }: Operators): string | undefined {
  if (role && !ROLES.some((each) => each === role.toLowerCase()))
    return `"${role}" is not a role. Use one of ${ROLES.join(', ')}.`;
  try {
    for (const time of [since, before]) if (time) parseMoment(time);
  } catch (error) {
    return errorMessage(error);
  }
}

/** Operators narrow the caller's filter, and never widen it. */
export function scopeOf(index: ChatIndex, filter: SearchFilter, operators: Operators): Scope {
  const catalogue = catalogueOf(index);
  const { role, agent, since, before, file, ran, ...others } = operators;
  const touched = file || ran ? { file, ran, hidesExcluded: filter.hidden !== undefined } : undefined;
  // To the minute, so that "since:7d" stays the same filter from one keystroke to the next.
  const now = Date.now() - (Date.now() % 60_000);
  const filters: SearchFilter[] = [
    filter,
    {
      ...others,
      agent: agent && agentNamed(agent),
      since: since && parseMoment(since, now),
      before: before && parseMoment(before, now),
      notes: role || touched ? 'none' : undefined,
    },
  ];
  const name = JSON.stringify([filters, touched]);
  if (catalogue.lastScope?.filter !== name) {
    const allowed = new Uint8Array(catalogue.keyAt.length);
    allowChats(allowed, index, filters, catalogue, touched);
    for (const key of notesWithin(index, filters)) allowed[catalogue.slotFor(key)] = 1;
    for (const id of filter.hidden?.chats ?? [])
      allowed[index.get<{ key: number }>('SELECT key FROM chats WHERE id = ?', id)?.key ?? 0] = 0;
    catalogue.lastScope = { filter: name, allowed };
  }
  const { allowed } = catalogue.lastScope;
  return {
    index,
    catalogue: without(catalogue, filter.hidden?.passages),
    allowed,
    role: role?.toLowerCase(),
    touched,
  };
}

/** These passages then belong to slot 0, which is never allowed. */
function without(catalogue: Catalogue, passages: number[] = []): Catalogue {
  if (passages.length === 0) return catalogue;
  const slotOf = catalogue.slotOf.slice();
  for (const key of passages) slotOf[key] = 0;
  return { ...catalogue, slotOf };
}

/** `agent:"Claude Code"` means `claude-code`. */
function agentNamed(name: string): string {
  const slug = name.toLowerCase().replaceAll(' ', '-');
  return agentLabel(slug) === slug ? name : slug;
}

function allowChats(
  allowed: Uint8Array,
  index: ChatIndex,
  filters: SearchFilter[],
  { keyAt }: Catalogue,
  touched: Touched = {},
): void {
  if (filters.some(({ notes }) => notes === 'only')) return;
  const conditions = filters.map(filterSql);
  for (const { privateProjects } of filters) {
    if (!privateProjects) continue;
    conditions.push({
      where: `NOT private AND coalesce(project_key, '') NOT IN (SELECT value FROM json_each(?))`,
      values: [JSON.stringify(privateProjects.map(projectKey))],
    });
  }
  conditions.push(...touchedSql(touched));
  const where = conditions.map((each) => `(${each.where})`).join(' AND ');
  const [keys = []] = conditions.every((each) => each.where === 'true')
    ? [keyAt]
    : index.columns(['key'], `chats WHERE ${where}`, ...conditions.flatMap(({ values }) => values));
  // A chat's slot is its key.
  for (const key of keys) if (key > 0) allowed[key] = 1;
}

interface NoteRow {
  key: number;
  project: string | null;
  updated: string;
}

function notesWithin(index: ChatIndex, filters: SearchFilter[]): number[] {
  const notes = index.all<NoteRow>('SELECT key, project, updated FROM notes');
  return notes.filter((note) => filters.every((filter) => allows(filter, note))).map(({ key }) => key);
}

function allows(filter: SearchFilter, { project, updated }: NoteRow): boolean {
  const isOf = (name: string): boolean => isSameProject(name, project);
  return (
    filter.notes !== 'none' &&
    !filter.privateProjects?.some(isOf) &&
    filter.tag === undefined &&
    (filter.agent ?? NOTE_AGENT).toLowerCase() === NOTE_AGENT &&
    (filter.project === undefined || isOf(filter.project)) &&
    updated >= (filter.since ?? '') &&
    (filter.before === undefined || updated < filter.before)
  );
}
