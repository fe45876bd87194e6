import { create } from 'zustand';

/** Why the last prompt, command or files were refused. It shows in the composer. */
export const useProblems = create<string[]>(() => []);

export const addProblem = (text: string): void => useProblems.setState((shown) => [...shown, text], true);
export const clearProblems = (): void => useProblems.setState([], true);
