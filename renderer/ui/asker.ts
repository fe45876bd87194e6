import { create, useStore } from 'zustand';

export type Asked<Question, Answer> = Question & { answer(given: Answer): void };

interface Asker<Question, Answer> {
  ask(question: Question): Promise<Answer>;
  /** For the dialog that shows it. */
  useAsked(): Asked<Question, Answer> | undefined;
}

/** Lets code wait for the user's answer. A question that a newer one replaces is answered with `refusal`. */
export function createAsker<Question, Answer>(refusal: Answer): Asker<Question, Answer> {
  const store = create<{ asked?: Asked<Question, Answer> }>(() => ({}));
  return {
    useAsked: () => useStore(store).asked,
    ask(question) {
      store.getState().asked?.answer(refusal);
      return new Promise((resolve) => {
        function answer(given: Answer): void {
          store.setState({ asked: undefined });
          resolve(given);
        }
        store.setState({ asked: { ...question, answer } });
      });
    },
  };
}
