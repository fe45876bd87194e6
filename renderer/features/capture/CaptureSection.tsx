import type { ReactElement } from 'react';
import { describeAbsent, isPresent } from '#shared/capture';
import { useOutcome } from '../../state/use-answer';
import { Heading } from '../../ui/Parts';
import { Problem } from '../../ui/Problem';
import { ToolCard } from './ToolCard';

export function CaptureSection(): ReactElement {
  // The counts also move during a long first pass, and when the hook saves.
  const { value: statuses, problem } = useOutcome(
    'capture.status',
    undefined,
    'capture.changed',
    'library.changed',
  );

  return (
    <section aria-label="Capture" className="flex flex-col gap-3">
      <Heading title="Capture coding agents">
        Saves your prompts, the replies and, if you choose, what the agent did. Keys and passwords are
        redacted.
      </Heading>
      <Problem text={problem} />
      {!statuses && !problem && <p className="text-muted">Looking for coding agents…</p>}
      {statuses?.some(isPresent) && (
        <div className="divide-y rounded-xl border">
          {statuses.filter(isPresent).map((status) => (
            <ToolCard key={status.tool} status={status} />
          ))}
        </div>
      )}
      {statuses && <p className="text-xs/5 text-muted empty:hidden">{describeAbsent(statuses)}</p>}
    </section>
  );
}
