import type { ReactElement } from 'react';
import { useLibraryStatus } from '../../state/news';
import { Button } from '../../ui/Button';
import { chipTexts, clearChips, useSearchState } from './search-state';
import type { Answered } from './use-search';

export function NoHits({ answered, onChange }: { answered: Answered; onChange(): void }): ReactElement {
  const indexing = useLibraryStatus((status) => status.indexing);
  const filters = chipTexts(useSearchState((state) => state.chips)).join(' ');
  const reason = (): string => {
    if (answered.isSeeking) return 'Looking…';
    if (indexing) return 'Still indexing. Nothing found so far.';
    if (!answered.query.trim()) return 'There are no chats to search yet.';
    return filters ? `Nothing found with ${filters}.` : 'Nothing found.';
  };
  return (
    <div className="flex flex-col items-center gap-2 px-6 py-16 text-center text-muted">
      <p>{answered.problem ?? reason()}</p>
      {filters && (
        <Button
          look="link"
          onClick={() => {
            clearChips();
            onChange();
          }}
        >
          Clear filters
        </Button>
      )}
    </div>
  );
}
