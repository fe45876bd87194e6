import { sumBy } from 'es-toolkit';
import { create } from 'zustand';
import { MAX_FILES_PER_PROMPT, MAX_IMAGE_BYTES_PER_PROMPT, megabytes } from '#shared/attachment-limits';
import { coded, errorMessage } from '#shared/base/errors';
import type { DraftFile } from '#shared/chat/draft';
import { sourceOf } from '#shared/chat/excerpts';
import { call } from './api';
import { addProblem, clearProblems, type DraftOwner, draftOf, setDraft } from './drafts';
import { openDraftOwner } from './open-chat';
import { readAddress, readFile } from './read-file';

/** The files that are still being read, each with its draft's key. */
export const useReading = create<{ id: string; key: string; file: File }[]>(() => []);

/** Where attachments came from, so that one can be kept for every prompt. No path is saved with a draft. */
export const attachedFrom = new WeakMap<DraftFile, string>();

export const isImage = ({ media_type }: DraftFile): boolean => media_type.startsWith('image/');

/** Adds files to the open chat's draft. One that is refused does not stop the others. */
export async function attachFiles(files: File[]): Promise<void> {
  if (files.length === 0) return;
  const owner = openDraftOwner();
  clearProblems(owner.key);
  if (draftOf(owner).files.length + files.length > MAX_FILES_PER_PROMPT)
    return addProblem(
      owner.key,
      `Nothing was attached. A prompt takes at most ${MAX_FILES_PER_PROMPT} files.`,
    );
  const waiting = files.map((file) => ({ id: crypto.randomUUID(), key: owner.key, file }));
  useReading.setState((reading) => [...reading, ...waiting], true);
  for (const entry of waiting) {
    try {
      const file = await readFile(entry.file);
      attachedFrom.set(file, window.backscroll.pathOf(entry.file));
      add(owner, file);
    } catch (error) {
      addProblem(owner.key, `${entry.file.name} was not attached. ${errorMessage(error)}`);
    }
    useReading.setState((reading) => reading.filter((each) => each !== entry), true);
  }
}

function add(owner: DraftOwner, file: DraftFile): void {
  const files = [...draftOf(owner).files, file];
  if (files.length > MAX_FILES_PER_PROMPT) throw coded('tooManyAttached', { limit: MAX_FILES_PER_PROMPT });
  if (sumBy(files.filter(isImage), ({ bytes }) => bytes?.length ?? 0) > MAX_IMAGE_BYTES_PER_PROMPT)
    throw coded('imagesTooLarge', { limit: megabytes(MAX_IMAGE_BYTES_PER_PROMPT) });
  setDraft(owner, { files });
}

export function chooseFiles(): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.onchange = () => attachFiles([...(input.files ?? [])]);
  input.click();
}

/** Attaches a past exchange, or a chat's last, to the draft. There the user sees it, and can still remove it. */
export const addExchange = (id: string, message: string | null, isWhole = false): Promise<void> =>
  attachOnce(
    'Past chat',
    () => call('context.excerpt', { id, message, isWhole }),
    (each, file) => sourceOf(each)?.chat === id && each.text === file.text,
  );

export const attachAddress = (url: string): Promise<void> =>
  attachOnce(
    url,
    () => readAddress(url),
    (each) => each.url === url,
  );

async function attachOnce(
  name: string,
  read: () => Promise<DraftFile>,
  isSame: (attached: DraftFile, file: DraftFile) => boolean,
): Promise<void> {
  const owner = openDraftOwner();
  // Listed as being read, so that a quick Enter does not send the prompt without it.
  const entry = { id: crypto.randomUUID(), key: owner.key, file: new File([], name) };
  clearProblems(owner.key);
  useReading.setState((reading) => [...reading, entry], true);
  try {
    const file = await read();
    if (!draftOf(owner).files.some((each) => isSame(each, file))) add(owner, file);
  } catch (error) {
    addProblem(owner.key, `Nothing was attached. ${errorMessage(error)}`);
  }
  useReading.setState((reading) => reading.filter((each) => each !== entry), true);
}
