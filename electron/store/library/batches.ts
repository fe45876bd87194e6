/** How many chats share one turn with the lock and one flush of their folder. */
export const BATCH_SIZE = 64;

export function* batchesOf<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += BATCH_SIZE) yield items.slice(start, start + BATCH_SIZE);
}
