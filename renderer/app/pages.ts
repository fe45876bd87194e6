import type { ComponentType } from 'react';
import type { PageName } from '../state/navigation';
import { lazy } from '../ui/on-first-use';

interface PageEntry {
  /** The window's heading. */
  title(param?: string): string;
  /** Fills the main area below the heading. List it through `lazy`, so that start-up loads none of it. */
  Body: ComponentType<{ param?: string }>;
}

const table = () => import('../features/table/TablePage');

/** What the main area can show in place of a chat. `showPage` goes to one. */
export const PAGES: Record<PageName, PageEntry> = {
  activity: { title: () => 'Activity', Body: lazy(() => import('../features/work/ActivityPage')) },
  library: { title: () => 'Library', Body: lazy(async () => ({ default: (await table()).LibraryTable })) },
  trash: { title: () => 'Trash', Body: lazy(async () => ({ default: (await table()).TrashTable })) },
  project: { title: (name = '') => name, Body: lazy(() => import('./ProjectPage')) },
};
