import { memo, type ReactElement } from 'react';
import { agentLabel } from '#shared/chat/agents';
import type { SearchHit } from '#shared/search';
import { shortDate } from '../../ui/dates';
import { Marked } from '../../ui/Marked';
import { TitleLine } from '../../ui/Parts';

export const HitSummary = memo(function HitSummary({ hit }: { hit: SearchHit }): ReactElement {
  return (
    <>
      <TitleLine note={`${hit.note ? 'Memory' : agentLabel(hit.agent)} · ${shortDate(hit.updated)}`}>
        <Marked text={hit.title} marks={hit.titleMarks} />
      </TitleLine>
      <p dir="auto" className="mt-0.5 line-clamp-2 wrap-anywhere text-muted">
        <Marked text={hit.snippet} marks={hit.snippetMarks} />
      </p>
    </>
  );
});
