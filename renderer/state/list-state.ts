import { difference, xor } from 'es-toolkit';
import { create } from 'zustand';
import type { Listing, ListView } from '#shared/ipc/organise';
import { call } from './api';
import { foldsNow } from './folds';
import { useLayout } from './layout';
import { openChat, openChatNow } from './open-chat';
import { idsOf, nameOf, type Target } from './organise-chats';
import { leaving, shownAtOnce } from './under-way';
import { ifSlowSay, offerUndo } from './undo';

/** A row of the list. The id keeps it on the same chat when the list reorders. */
export interface ListPosition {
  position: number;
  id?: string;
}

interface ListState {
  view: ListView;
  selected: ReadonlySet<string>;
  /** The row that the arrow keys are on. */
  cursor: ListPosition;
  /** Where a range that is chosen with Shift begins. */
  anchor?: ListPosition;
  /** Whether the cursor's row should take the focus as soon as it is drawn. */
  hasFocus: boolean;
  renaming?: string;
}

const NONE: ReadonlySet<string> = new Set();

export const useList = create<ListState>(() => ({
  view: {},
  selected: NONE,
  cursor: { position: 0 },
  hasFocus: false,
}));
const { getState, setState } = useList;

/** Counts changes of selection, so that a slow answer never replaces a newer choice. */
let selections = 0;

function select(selected: ReadonlySet<string>): void {
  selections++;
  setState({ selected });
}

/** Also drops the selection, so that no action reaches chats that are out of sight. */
export function showView(view: ListView): void {
  clearSelection();
  setState({ view, cursor: { position: 0 }, anchor: undefined });
}

export const clearSelection = (): void => select(NONE);

const asListed = (view: ListView): ListView => ({
  ...view,
  folds: foldsNow(),
  without: leaving({ ...view, archived: view.archived ?? false }),
});

/** Chats that have left the list, by whatever way, leave the selection before the new rows are drawn. */
export async function loadRows(view: ListView, offset: number, limit: number): Promise<Listing> {
  const folded = asListed(view);
  const listing = await call('list.page', { view: folded, offset, limit });
  const ids = [...getState().selected];
  const gone = ids.length > 0 ? await call('list.missing', { view: folded, ids }) : [];
  // Not a choice of the user's, so a range that is still being fetched stands.
  if (gone.length > 0 && view === getState().view)
    setState({ selected: new Set(difference([...getState().selected], gone)) });
  return listing;
}

export function toggleSelected(id: string): void {
  select(new Set(xor([...getState().selected], [id])));
}

/** Without a limit, to the end of the list. Most of these rows have never been fetched. */
export async function selectRange(offset: number, limit?: number): Promise<void> {
  const selection = ++selections;
  const ids = await call('list.ids', { view: asListed(getState().view), offset, limit });
  if (selection === selections) select(new Set(ids));
}

export function focusList(): void {
  useLayout.setState({ isSidebarOpen: true, dialog: undefined });
  const id = openChatNow().view?.head.id;
  setState({ cursor: { position: 0, id }, anchor: undefined, hasFocus: true });
}

export function showArchive(): void {
  useLayout.setState({ isSidebarOpen: true });
  showView({ archived: true });
}

export const moveToTrash = (ids: string[]): Promise<string[]> =>
  ifSlowSay(
    'Moving to the Trash…',
    shownAtOnce(ids, undefined, () => call('trash.add', { ids })),
  );

export async function deleteChats(chats: Target[]): Promise<void> {
  const open = openChatNow().view?.head.id;
  const ids = await moveToTrash(idsOf(chats));
  if (ids.length === 0) return;
  offerUndo(`Moved ${nameOf(chats, ids.length)} to the Trash`, async () => {
    await ifSlowSay('Restoring…', call('trash.restore', { ids }));
    if (open && ids.includes(open)) await openChat({ chat: open });
  });
}
