// What the mock model answers: text that is dear to draw.
import type { LLMock } from '@copilotkit/aimock';
import { range } from 'es-toolkit';

const TOKENS_A_SECOND = 200;
const TOKEN_LENGTH = 4;

export function streamOn(model: LLMock, prompt: string, content: string): void {
  model.onMessage(
    prompt,
    { content },
    { chunkSize: TOKEN_LENGTH, streamingProfile: { tps: TOKENS_A_SECOND } },
  );
}

/** A step takes about a third of a second to stream. */
export const codeAndMaths = (steps: number): string =>
  range(steps)
    .map((step) =>
      [
        `Step ${step} uses $\\sigma_${step % 10}^2 = E[x^2] - \\mu^2$ to bound the **error**:`,
        `$$\\sum_{k=0}^{${step}} \\frac{x^k}{k!} \\le e^x$$`,
        `\`\`\`python\ndef term_${step}(x):\n    total = sum(x ** k / factorial(k) for k in range(${step}))\n    return {"step": ${step}, "total": total}\n\`\`\``,
      ].join('\n\n'),
    )
    .join('\n\n');

const diagram = (kind: string, lines: number, lineOf: (at: number) => string): string =>
  ['```mermaid', kind, ...range(lines).map(lineOf), '```'].join('\n');

export const DIAGRAMS = [
  diagram('sequenceDiagram', 30, (at) => `Service${at % 6}->>Service${(at * 5 + 1) % 6}: Request ${at}`),
  diagram('classDiagram', 20, (at) => `Class${at >> 1} <|-- Class${at + 1}`),
  diagram('flowchart TD', 60, (at) => `N${at % 40}[Step ${at % 40}] --> N${(at * 7 + 1 + (at >> 3)) % 40}`),
].join('\n\n');

export const FORMULAS = range(40)
  .map((step) => {
    const cells = (row: number) =>
      range(3).map((column) => `\\frac{\\partial f_${row}}{\\partial x_${column}}`);
    const matrix = range(3).map((row) => cells(row).join(' & '));
    return [
      `With $\\lambda_{${step}} \\ge 0$, $\\|x\\|_2 \\le 1$ and $\\alpha = \\sqrt{${step}}$:`,
      `$$J_{${step}} = \\int_0^\\infty \\begin{pmatrix} ${matrix.join(' \\\\ ')} \\end{pmatrix} e^{-t}\\,dt$$`,
    ].join('\n\n');
  })
  .join('\n\n');
