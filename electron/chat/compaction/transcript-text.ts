import { capitalize } from 'es-toolkit';
import { estimateTokens } from '#shared/context/tokens';
import type { Summarising } from './summarise';

/** Messages as one text, which can be cut anywhere. Reasoning is left out, and images are only named. */
export function transcriptOf(messages: Summarising['messages']): string {
  return messages
    .flatMap(({ role, name, content, tool_calls = [], attachments = [], images = [] }) => {
      const parts = [
        content,
        ...tool_calls.map((call) => `[Called the tool ${call.name} with ${call.arguments}]`),
        ...attachments.map((file) => `[Attached: ${file.name}]\n${file.text ?? ''}`),
        ...images.map(() => '[An image]'),
      ].filter((part) => part.trim());
      const speaker = role === 'tool' ? `Result of the tool ${name ?? ''}` : capitalize(role);
      return parts.length > 0 ? [`${speaker}: ${parts.join('\n')}`] : [];
    })
    .join('\n\n');
}

/** How much of a text, from `start`, makes at most so many tokens. It ends between lines or words if it can. */
export function lengthFor(text: string, start: number, tokens: number): number {
  let piece = text.slice(start, start + tokens * 4);
  for (let size = estimateTokens(piece); size > tokens; size = estimateTokens(piece))
    piece = piece.slice(0, Math.floor((piece.length * tokens) / size));
  if (start + piece.length === text.length) return piece.length;
  const gap = ['\n\n', '\n', ' ']
    .map((each) => piece.lastIndexOf(each))
    .find((at) => at > piece.length * 0.8);
  return gap === undefined ? piece.replace(/[\ud800-\udbff]$/, '').length : gap + 1;
}
