import { useEffect } from 'react';
import { create } from 'zustand';
import { plural } from '#shared/base/text';
import type { ServerStatus } from '#shared/tool-servers';
import { call, on } from '../../state/api';

const useStore = create<{ servers?: ServerStatus[] }>(() => ({}));

/** Undefined for the moment that it takes to ask. */
export function useServers(): ServerStatus[] | undefined {
  useEffect(() => void call('servers.list').then((servers) => useStore.setState({ servers })), []);
  return useStore(({ servers }) => servers);
}

export function describeState({ state, problem, tools }: ServerStatus): string {
  if (state === 'running') return `Running, with ${plural(tools.length, 'tool')}`;
  return problem ?? (state === 'starting' ? 'Starting…' : 'Starts when a chat needs it');
}

export function followServers(): void {
  on('servers.changed', (servers) => useStore.setState({ servers }));
}
