import { once } from 'es-toolkit';
import { hasLongRun, patternRanges, type Range } from './patterns';

export const REDACTED = '[redacted]';

/** secretlint is quadratic in places, so it sees a window at a time. The overlap outreaches its tokens. */
const WINDOW = 8192;
const OVERLAP = 2048;
/** Every token that it knows has such a run. */
const LONG_RUN = /(?<![\w+/=.-])[\w+/=.-]{20,}/g;
/** Unlike most paths and names in code, that has a digit, many capitals, or no break for long. */
const IS_RANDOM = /\d|(?:[A-Z][^A-Z]*){4}|[a-zA-Z]{16}/;

/** `filter-comments` would let a text switch redaction off. Our patterns mark the others' finds more exactly. */
const UNUSED_RULES = /-(filter-comments|aws|gcp|npm|privatekey|basicauth|database-connection-string)$/;

const loadScanner = once(async () => {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ]);
  secretLintProfiler.setEnabled(false); // Left on, it keeps a record of every call.
  const config = {
    rules: rules
      .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
      .map((rule) => ({ id: rule.meta.id, rule })),
  };
  return (content: string) =>
    lintSource({ source: { content, filePath: 'text', contentType: 'text' }, options: { config } });
});

/**
 * The text with its keys, tokens, private keys and passwords replaced. A text that holds none, or was
 * redacted before, comes back as it is, so comparing the two tells whether it holds a secret.
 */
export async function redact(text: string): Promise<string> {
  let redacted = '';
  let copiedUpTo = 0;
  for (const [start, end] of await secretRanges(text)) {
    redacted += text.slice(copiedUpTo, start) + REDACTED;
    copiedUpTo = end;
  }
  return redacted + text.slice(copiedUpTo);
}

/** Where the secrets are, in order and without overlaps. */
export async function secretRanges(text: string): Promise<Range[]> {
  const found = [...patternRanges(text), ...(await vendorTokens(text))].sort(([a], [b]) => a - b);
  const ranges: Range[] = [];
  for (const [start, end] of found) {
    const last = ranges.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  }
  return ranges;
}

async function vendorTokens(text: string): Promise<Range[]> {
  const ranges: Range[] = [];
  for (let start = 0; start < text.length; start += WINDOW) {
    const window = text.slice(start, start + WINDOW + OVERLAP);
    if (!hasLongRun(window) || !window.match(LONG_RUN)?.some((run) => IS_RANDOM.test(run))) continue;
    // It passes over a token that follows a letter, as one does in a language without spaces.
    const { messages } = await (await loadScanner())(window.replace(/[\x80-\uffff]/g, ' '));
    for (const { range } of messages) ranges.push([start + range[0], start + range[1]]);
  }
  return ranges;
}
