import type { ComponentType } from 'react';
import type { PageName } from '../state/navigation';
import { lazy } from '../ui/on-first-use';

interface PageEntry {
  /** The window's heading. */
  title(param?: string): string;
  /** Fills the main area below the heading. List it through `lazy`, so that start-up loads none of it. */
  Body: ComponentType<{ param?: string }>;
}

/** What the main area can show in place of a chat. `showPage` goes to one. */
export const PAGES: Partial<Record<PageName, PageEntry>> = {
  project: { title: (name = '') => name, Body: lazy(() => import('./ProjectPage')) },
};
