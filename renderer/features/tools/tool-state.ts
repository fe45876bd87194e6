import { useEffect } from 'react';
import { create } from 'zustand';
import { plural } from '#shared/base/text';
import type { ChosenTools } from '#shared/chat/schema';
import type { ServerStatus } from '#shared/tool-servers';
import { chosenTools } from '#shared/tool-servers';
import { call, on } from '../../state/api';
import { chatSettings, saveChatSettings } from '../../state/chat-model';
import { useChat } from '../../state/open-chat';
import { useSettings } from '../../state/settings';

const useStore = create<{ servers?: ServerStatus[] }>(() => ({}));

/** Undefined for the moment that it takes to ask. */
export function useServers(): ServerStatus[] | undefined {
  useEffect(() => void call('servers.list').then((servers) => useStore.setState({ servers })), []);
  return useStore(({ servers }) => servers);
}

export function describeState({ state, problem, signIn, tools }: ServerStatus): string {
  if (signIn === 'waiting') return 'Waiting for you to sign in, in your browser…';
  if (signIn === 'needed' && !problem) return 'Not signed in';
  if (state === 'running') return `Running, with ${plural(tools.length, 'tool')}`;
  return problem ?? (state === 'starting' ? 'Starting…' : 'Starts when a chat needs it');
}

export function followServers(): void {
  on('servers.changed', (servers) => useStore.setState({ servers }));
}

const NEW_COMPUTER_ID = crypto.randomUUID();

/** What is switched on for the open chat. */
export function useChosenTools(): ChosenTools {
  const computerId = useSettings(({ settings }) => settings?.computerId);
  return chosenTools(useChat(chatSettings), computerId);
}

export async function chooseTools(change: ChosenTools): Promise<void> {
  const known = useSettings.getState().settings?.computerId;
  const computerId = known ?? NEW_COMPUTER_ID;
  const settings = chatSettings();
  const tools = { ...settings?.tools, [computerId]: { ...chosenTools(settings, computerId), ...change } };
  await Promise.all([known || call('settings.set', { computerId }), saveChatSettings({ tools })]);
}
