// What the main area shows, a chat or a page, and the way back through what it showed before.
import { isEqual } from 'es-toolkit';
import { create } from 'zustand';
import { isKey, isMac } from '../ui/keys';
import { closeDialog, useLayout } from './layout';
import { fetchView, openChat, useOpened } from './open-chat';

export type PageName = 'library' | 'trash' | 'project' | 'activity';

export interface Page {
  name: PageName;
  /** Which one, where there are many: a project's name, say. */
  param?: string;
}

/** Without a page or a chat, it is a new chat. */
interface Place {
  page?: Page;
  chat?: string;
  temporary?: boolean;
  /** The one that a new chat would start in, and have its privacy from. */
  project?: string;
}

const REMEMBERED = 100;

export const useHistory = create<{ places: Place[]; at: number }>(() => ({ places: [{}], at: 0 }));

/** Undefined while a chat is on show. */
export const usePage = (): Page | undefined => useOpened(({ page }) => page);

/** Under a page the open chat is a new one, so no command reaches a chat that is out of sight. */
export function showPage(name: PageName, param?: string): Promise<void> {
  closeDialog();
  return openChat({ page: { name, param } });
}

function placeNow(): Place {
  const { chat, page } = useOpened.getState();
  const { view, startsTemporary, newProject } = chat.getState();
  if (page) return { page };
  if (view) return { chat: view.head.id };
  return { ...(startsTemporary && { temporary: true }), ...(newProject && { project: newProject }) };
}

function noteArrival(): void {
  const { places, at } = useHistory.getState();
  const place = placeNow();
  if (isEqual(place, places[at])) return;
  const kept = [...places.slice(0, at + 1), place].slice(-REMEMBERED);
  useHistory.setState({ places: kept, at: kept.length - 1 });
}

let moves = Promise.resolve();

/** Back or forward. Quick presses each take their step, in turn. */
export function go(step: -1 | 1): Promise<void> {
  const move = moves.then(() => takeStep(step));
  moves = move.catch(() => {});
  return move;
}

/** Passes over chats that have since been deleted. */
async function takeStep(step: -1 | 1): Promise<void> {
  const history = useHistory.getState();
  for (let at = history.at + step, place = history.places[at]; place; place = history.places[at]) {
    const isThere = !isEqual(place, placeNow()) && (!place.chat || (await fetchView(place.chat)));
    if (useHistory.getState() !== history) return;
    if (isThere) {
      useHistory.setState({ at });
      return openChat(place);
    }
    at += step;
  }
}

const MOUSE_STEPS: Record<number, -1 | 1> = { 3: -1, 4: 1 };

/** Keeps the history, and takes a browser's ways through it, until the returned function is called. */
export function followNavigation(): () => void {
  function follow(event: Event, step?: -1 | 1): void {
    if (!step) return;
    event.preventDefault();
    if (!useLayout.getState().dialog) void go(step);
  }
  const listening = new AbortController();
  const { signal } = listening;
  window.addEventListener('mouseup', (event) => follow(event, MOUSE_STEPS[event.button]), { signal });
  // On a Mac these keys move by a word.
  if (!isMac)
    window.addEventListener(
      'keydown',
      (event) =>
        follow(event, isKey(event, 'Alt+ArrowLeft') ? -1 : isKey(event, 'Alt+ArrowRight') ? 1 : undefined),
      { signal },
    );
  const stopNoting = useOpened.subscribe(noteArrival);
  return () => {
    listening.abort();
    stopNoting();
  };
}
