// jsonc-parser finds the places. Its own edits would reformat the user's neighbouring lines.
import type { Node } from 'jsonc-parser';

const endOf = ({ offset, length }: Node): number => offset + length;

/** Adds a last item to an array or, with a key, to an object, in the indentation of the text around it. */
export function withAppended(text: string, parent: Node, value: unknown, key?: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const last = parent.children?.at(-1);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? (text.trim() === '{}' ? '  ' : '');
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', parent.offset) + 1))?.[0] ?? '';
  const lineStart = step && newline + outer + step;
  const label = key === undefined ? '' : `${JSON.stringify(key)}:${step && ' '}`;
  const item = lineStart + label + JSON.stringify(value, null, step).replaceAll('\n', lineStart);
  if (last) return `${text.slice(0, endOf(last))},${item}${text.slice(endOf(last))}`;
  const closing = step && parent.length === 2 ? newline + outer : '';
  return text.slice(0, parent.offset + 1) + item + closing + text.slice(parent.offset + 1);
}

/** Removes an array's item or an object's member, with the comma and the space that set it apart. */
export function withRemoved(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const { parent = node } = node;
  const siblings = parent.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const next = siblings[siblings.indexOf(node) + 1];
  if (previous) return text.slice(0, endOf(previous)) + text.slice(endOf(node));
  if (next) return text.slice(0, node.offset) + text.slice(next.offset);
  return text.slice(0, parent.offset + 1) + text.slice(endOf(parent) - 1);
}
