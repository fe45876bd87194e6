// BM25, and what is added to it.

export const WEIGHTS = {
  /** A term in the title, as a share of its weight. */
  title: 1.5,
  /** The whole query as typed, or a flag in it, as a share of all its terms' weight. Enough to come first. */
  phrase: 6,
  /** Terms found only in other passages of a long chat. */
  elsewhere: 0.5,
  /** Being from the time that the query names. */
  date: 8,
  /** The terms that the best message holds. */
  message: 1,
  /** Those that it lacks and a neighbouring message holds, as when an answer follows its question. */
  neighbour: 0.5,
  /** Terms next to each other. */
  closeness: 0.5,
  /** A word that only begins with what was typed, or shares a stem with it in a language other than English. */
  near: 0.5,
  /** A cosine of 1, as a multiple of all the terms' weight. */
  meaning: 8,
  /** The share of that which comes from a passage's second-best gist. */
  support: 0.3,
  /** Being from the time that the query names, on the same scale. */
  time: 1,
  /** The same for one message, which scores less for its words than a chat does. */
  messageMeaning: 4,
  /** In `recall`: what a message gains from the words of its passage, and from the message that it answers. */
  passage: 0.3,
  answer: 0.9,
};

const K1 = 1.2;
const B = 0.75;

/** The 2 keeps a word that is everywhere worth something, as it still tells one message from another. */
export function rarity(holders: number, total: number): number {
  return Math.log((2 * (total + 1)) / (Math.min(holders, total) + 0.5));
}

/** 1 for one occurrence in a text of average length; more for more, and in a shorter text. */
export function saturation(count: number, relativeLength: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
}
