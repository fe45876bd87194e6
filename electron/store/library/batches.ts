import { chunk } from 'es-toolkit';

/** How many chats share one turn with the lock and one flush of their folder. */
export const BATCH_SIZE = 64;

export const batchesOf = <Item>(items: readonly Item[]): Item[][] => chunk(items, BATCH_SIZE);
