import { useEffect } from 'react';
import { create } from 'zustand';
import { plural } from '#shared/text';
import type { ServerStatus } from '#shared/tool-servers';
import { call, on } from '../api';

const useStore = create<{ servers?: ServerStatus[] }>(() => ({}));
on('servers.changed', (servers) => useStore.setState({ servers }));

/** Undefined for the moment that it takes to ask. */
export function useServers(): ServerStatus[] | undefined {
  useEffect(() => void call('servers.list').then((servers) => useStore.setState({ servers })), []);
  return useStore(({ servers }) => servers);
}

export function describeState({ state, problem, tools }: ServerStatus): string {
  if (state === 'running') return `Running, with ${plural(tools.length, 'tool')}`;
  return problem ?? (state === 'starting' ? 'Starting…' : 'Starts when a chat needs it');
}
