import { isEqual, throttle } from 'es-toolkit';
import { useEffect } from 'react';
import { create } from 'zustand';
import type { ModelChoice } from '#shared/chat/schema';
import type { RequestChat } from '#shared/context/sections';
import type { SectionSize } from '#shared/ipc/context';
import { call, on } from './api';
import { chatSettings, useChatModel } from './chat-model';
import { isTemporary, openChatNow, projectOf, useChat } from './open-chat';
import { useSettings } from './settings';
import { useLatest } from './use-answer';

const REFRESH_MS = 1000;

/** What the open chat's next request holds besides history. `changes` counts reasons to ask again. */
export const useSections = create<{ sections: SectionSize[]; changes: number }>(() => ({
  sections: [],
  changes: 0,
}));

export const refreshSections = (): void => useSections.setState(({ changes }) => ({ changes: changes + 1 }));

export function requestChatOf(model?: ModelChoice, open = openChatNow()): RequestChat {
  const head = open.view?.head;
  return {
    id: head?.id,
    project: projectOf(open),
    private: head?.private,
    settings: { ...chatSettings(open), ...(model && { model }) },
    isTemporary: isTemporary(open),
  };
}

/** Keeps `useSections` current. One component of a window calls it. */
export function useFollowSections(): void {
  const model = useChatModel();
  const chat = useChat((open) => JSON.stringify(requestChatOf(model, open)));
  const settings = useSettings((all) => all.settings);
  const changes = useSections((all) => all.changes);

  useEffect(() => on('servers.changed', refreshSections), []);

  // A failure counts as no sections: sending says what is wrong.
  const sections = useLatest(
    () => call('context.sections', JSON.parse(chat)).catch(() => []),
    [chat, settings, changes],
  );
  useEffect(() => {
    if (sections && !isEqual(sections, useSections.getState().sections)) useSections.setState({ sections });
  }, [sections]);
}

export function followSections(): void {
  // Coming back from an editor is when kept files and notes have most likely changed.
  window.addEventListener('focus', refreshSections);
  on('library.changed', throttle(refreshSections, REFRESH_MS));
}
