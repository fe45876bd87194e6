// A change to thousands of chats takes seconds to reach their files. The lists show its outcome meanwhile.
import { create } from 'zustand';
import { isSameName } from '#shared/base/text';
import type { ListedChat, ListView, OrganiseChange } from '#shared/ipc/organise';
import { isSameProject } from '#shared/memory';
import type { Label } from '#shared/search';
import { call } from './api';

/** Fewer are done before anyone could look. */
const MANY = 64;

export interface UnderWay {
  ids: Set<string>;
  /** With none, they are going to the Trash. */
  change?: OrganiseChange;
  /** Where they were when it began. */
  projects: Label[];
}

export const useUnderWay = create<UnderWay[]>(() => []);

/** Whatever the work fails to change is shown as it was, once that has ended. */
export async function shownAtOnce<Result>(
  ids: string[],
  change: OrganiseChange | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  if (ids.length <= MANY) return work();
  const { projects } = await call('chats.summary', { ids });
  const own = { ids: new Set(ids), change, projects };
  useUnderWay.setState((all) => [...all, own], true);
  return work().finally(() => useUnderWay.setState((all) => all.filter((each) => each !== own), true));
}

/** The chats that are on their way out of a list. */
export function leaving({ archived, project, tag }: ListView): string[] {
  function takesOut(change: OrganiseChange): boolean {
    if ('project' in change) return project !== undefined && !isSameProject(project, change.project);
    if ('tag' in change) return !change.on && isSameName(tag ?? '', change.tag);
    return change.mark === 'archived' && archived === !change.on;
  }
  return useUnderWay.getState().flatMap(({ ids, change }) => (!change || takesOut(change) ? [...ids] : []));
}

/** A row with the project that it is being moved to. */
export function asChanged<Row extends ListedChat>(row: Row): Row {
  const { change } =
    useUnderWay.getState().findLast(({ ids, change }) => change && 'project' in change && ids.has(row.id)) ??
    {};
  return change && 'project' in change ? { ...row, project: change.project || null } : row;
}
