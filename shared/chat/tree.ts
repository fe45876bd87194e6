import type { Chat, Message } from './schema';
export interface Linked {
  id: string;
  parent: string | null;
}

/** The messages from a root down to `id`. */
export function pathTo<Node extends Linked>(nodes: readonly Node[], id: string | null): Node[] {
  // Parents precede children, so one pass from the end meets every ancestor.
  const path: Node[] = [];
  let wanted = id;
  for (let index = nodes.length - 1; index >= 0 && wanted !== null; index--) {
    const node = nodes[index];
    if (node?.id !== wanted) continue;
    path.push(node);
    wanted = node.parent;
  }
  return path.reverse();
}

export function activePath<Node extends Linked>(tree: { messages: Node[]; leaf: string | null }): Node[] {
  return pathTo(tree.messages, tree.leaf);
}

/** The active branch, and the messages off it. */
export function splitBranches<Node extends Linked>(tree: {
  messages: Node[];
  leaf: string | null;
}): { history: Node[]; branches: Node[] } {
  const history = activePath(tree);
  if (history.length === tree.messages.length) return { history, branches: [] };
  const active = new Set(history);
  return { history, branches: tree.messages.filter((node) => !active.has(node)) };
}

/** `id` and all that follows from it, in the order in which they were added. */
export function idsBelow(nodes: readonly Linked[], id: string): string[] {
  const below = new Set([id]);
  for (const node of nodes) if (node.parent !== null && below.has(node.parent)) below.add(node.id);
  return [...below];
}

/** The end of the branch below `id` that was added last. */
export function leafBelow(nodes: readonly Linked[], id: string): string {
  return idsBelow(nodes, id).at(-1) ?? id;
}

/** Orders nodes parents first. A node whose parent is missing, or that closes a cycle, becomes a root. */
export function parentsFirst<Node extends Linked>(nodes: readonly Node[]): Node[] {
  const waiting = new Map(nodes.map((node) => [node.id, node]));
  const placed = new Map<string, Node>();
  for (const { id } of nodes) {
    const chain: Node[] = [];
    for (
      let node = waiting.get(id);
      node;
      node = node.parent === null ? undefined : waiting.get(node.parent)
    ) {
      waiting.delete(node.id);
      chain.push(node);
    }
    for (const node of chain.reverse()) {
      placed.set(node.id, node.parent === null || placed.has(node.parent) ? node : { ...node, parent: null });
    }
  }
  return [...placed.values()];
}

/** The active branch, unless a message is named that lies on another. */
export function branchThrough(chat: Chat, message?: string | null): Message[] {
  const active = activePath(chat);
  if (!message || active.some(({ id }) => id === message)) return active;
  return pathTo(chat.messages, leafBelow(chat.messages, message));
}
