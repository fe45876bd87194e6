import { create } from 'zustand';

/** Why the last prompt, command or files were refused, by draft key. It shows in that chat's composer. */
export const useProblems = create<Record<string, string[] | undefined>>(() => ({}));

export const addProblem = (key: string, text: string): void =>
  useProblems.setState((all) => ({ [key]: [...(all[key] ?? []), text] }));

export const dropProblem = (key: string, text: string): void =>
  useProblems.setState((all) => ({ [key]: all[key]?.filter((each) => each !== text) }));

export const clearProblems = (key: string): void => useProblems.setState({ [key]: undefined });
