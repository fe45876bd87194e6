import { create, useStore } from 'zustand';

export type Asked<Question, Answer> = Question & { answer(given: Answer): void };

/** `key` says whose question it is. Each key has one at a time. */
interface Asker<Question, Answer> {
  ask(key: string, question: Question): Promise<Answer>;
  /** For the dialog that shows it. */
  useAsked(key: string): Asked<Question, Answer> | undefined;
}

/** Lets code wait for the user's answer. A question that a newer one replaces is answered with `refusal`. */
export function createAsker<Question, Answer>(refusal: Answer): Asker<Question, Answer> {
  const store = create<Record<string, Asked<Question, Answer> | undefined>>(() => ({}));
  return {
    useAsked: (key) => useStore(store, (asked) => asked[key]),
    ask(key, question) {
      store.getState()[key]?.answer(refusal);
      return new Promise((resolve) => {
        function answer(given: Answer): void {
          store.setState({ [key]: undefined });
          resolve(given);
        }
        store.setState({ [key]: { ...question, answer } });
      });
    },
  };
}
