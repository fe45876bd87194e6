import { create } from 'zustand';

export type OutputName = 'help' | 'list' | 'memory' | 'exchanges' | 'status';

/** What a command is showing above the composer. */
export const useOutput = create<{ output?: OutputName }>(() => ({}));

export const showOutput = (output: OutputName): void => useOutput.setState({ output });
export const closeOutput = (): void => useOutput.setState({ output: undefined });
