import { clsx } from 'clsx';
import { type ReactElement, type ReactNode, useState } from 'react';
import { errorMessage } from '#shared/base/errors';

/** What went wrong, in the place where it did. Without a text it draws nothing. */
export function Problem({ text, className }: { text?: string; className?: string }): ReactNode {
  if (!text) return null;
  return (
    <p role="alert" className={clsx('wrap-anywhere whitespace-pre-line text-danger select-text', className)}>
      {text}
    </p>
  );
}

/** Why the latest work given to `attempt` failed. */
export function useAttempt(): [problem: string | undefined, attempt: (work: Promise<unknown>) => void] {
  const [problem, setProblem] = useState<string>();
  function attempt(work: Promise<unknown>): void {
    setProblem(undefined);
    work.catch((error) => setProblem(errorMessage(error)));
  }
  return [problem, attempt];
}

const MOST_LISTED = 200;

interface FileProblemsProps {
  problems: { source: string; reason: string }[];
  className?: string;
}

export function FileProblems({ problems, className }: FileProblemsProps): ReactElement {
  return (
    <ul className={clsx('text-xs/5 wrap-anywhere text-muted select-text empty:hidden', className)}>
      {problems.slice(0, MOST_LISTED).map(({ source, reason }) => (
        <li key={source + reason}>
          <span className="text-text">{source}</span>: {reason}
        </li>
      ))}
      {problems.length > MOST_LISTED && <li>…and {problems.length - MOST_LISTED} more.</li>}
    </ul>
  );
}
