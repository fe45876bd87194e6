import { memo, type ReactElement } from 'react';
import { agentLabel } from '#shared/chat/agents';
import type { SearchHit } from '#shared/search';
import { shortDate } from '../../ui/dates';
import { Marked } from '../../ui/Marked';
export const HitSummary = memo(function HitSummary({ hit }: { hit: SearchHit }): ReactElement {
  return (
    <>
      <div className="flex items-baseline justify-between gap-4">
        <span dir="auto" className="truncate font-semibold">
          <Marked text={hit.title} marks={hit.titleMarks} />
        </span>
        <span className="shrink-0 text-xs text-muted">
          {hit.note ? 'Memory' : agentLabel(hit.agent)} · {shortDate(hit.updated)}
        </span>
      </div>
      <p dir="auto" className="mt-0.5 line-clamp-2 wrap-anywhere text-muted">
        <Marked text={hit.snippet} marks={hit.snippetMarks} />
      </p>
    </>
  );
});
