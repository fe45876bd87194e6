// Notes save as they are typed. A draft outlives the page, so a failed save loses nothing.

import { debounce } from 'es-toolkit';
import { create } from 'zustand';
import { inTurns } from '#shared/base/async';
import { errorMessage } from '#shared/base/errors';
import { call, on } from '../../state/api';
import { notify } from '../../ui/Toasts';

const PAUSE_MS = 400;

interface NoteDraft {
  text: string;
  /** The text that was edited to make it. When the two are equal, nothing is unsaved. */
  base: string;
}

export const useNoteDrafts = create<Record<string, NoteDraft | undefined>>(() => ({}));
const { getState, setState } = useNoteDrafts;

/** One after another, or a read could put back the text from before a save. */
const inTurn = inTurns();

const INSTRUCTIONS = 'The text of instructions for ';

/** A project's instructions are edited as a note is. This stands in for their path. */
export const instructionsOf = (project: string): string => INSTRUCTIONS + project;

const projectIn = (path: string): string =>
  path.startsWith(INSTRUCTIONS) ? path.slice(INSTRUCTIONS.length) : '';

async function read(path: string): Promise<string> {
  const project = projectIn(path);
  return project ? (await call('project.details', { project })).instructions : call('memory.read', { path });
}

function save(path: string, draft: NoteDraft): Promise<string> {
  const project = projectIn(path);
  return project
    ? call('project.saveInstructions', { project, ...draft })
    : call('memory.save', { path, ...draft });
}

/** Shows the file as it is now, unless there is typing that it lacks. */
function reloadNote(path: string): Promise<void> {
  return inTurn(async () => {
    const text = await read(path);
    const draft = getState()[path];
    if (!draft || draft.text === draft.base) setState({ [path]: { text, base: text } });
  });
}

/** Keeps a note's draft current, and says why whenever it cannot, until the returned function is called. */
export function watchNote(path: string, onProblem: (problem?: string) => void): () => void {
  const reload = (): Promise<void> =>
    reloadNote(path).then(
      () => onProblem(undefined),
      (error) => onProblem(errorMessage(error)),
    );
  void reload();
  return on('library.changed', reload);
}

export function typeNote(path: string, text: string): void {
  setState({ [path]: { text, base: getState()[path]?.base ?? '' } });
  saveSoon();
}

export function saveNotes(): Promise<void> {
  return inTurn(async () => {
    for (const [path, draft] of Object.entries(getState())) {
      if (!draft || draft.text === draft.base) continue;
      try {
        const saved = await save(path, draft);
        const text = getState()[path]?.text ?? draft.text;
        // Typing that went on meanwhile is an edit of what was sent, and the next save merges it.
        setState({ [path]: text === draft.text ? { text: saved, base: saved } : { text, base: draft.text } });
      } catch (error) {
        notify(`${path} was not saved. ${errorMessage(error)}`, { isError: true, stays: true });
      }
    }
  });
}

const saveSoon = debounce(saveNotes, PAUSE_MS);

export function saveNotesOnLeaving(): void {
  window.addEventListener('beforeunload', saveNotes);
}
