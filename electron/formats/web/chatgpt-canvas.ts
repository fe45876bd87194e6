import { attempt } from 'es-toolkit';
import { asRecord, asRecords, asText } from '../loose';
import { documentBlock } from '../parts';

/**
 * What a call to the canvas tool wrote. An edit is shown as its new text: its pattern is a Python regular
 * expression from the file, which is not safe to run.
 */
export function canvasText(call: string): string {
  const { name, type, content, updates, comments } = asRecord(attempt(() => JSON.parse(call))[1]);
  const text = asText(content);
  if (text) return documentBlock(asText(name) ?? 'Canvas', text, /^code\/(.*)/.exec(String(type))?.[1]);
  return [
    ...asRecords(updates).flatMap(({ pattern, replacement }) => {
      const written = asText(replacement);
      return written
        ? documentBlock(pattern === '.*' ? 'Canvas, rewritten' : 'Canvas, edited', written, '')
        : [];
    }),
    ...asRecords(comments).flatMap(({ comment }) => asText(comment) ?? []),
  ].join('\n\n');
}
