import type { ReactElement } from 'react';
import { call } from '../../state/api';
import { useLibraryStatus } from '../../state/library-status';
import { Button } from '../../ui/Button';
import { Problem } from '../../ui/Problem';

export function LibraryProblem(): ReactElement | null {
  const problem = useLibraryStatus((status) => status.problem);
  if (!problem) return null;
  return (
    <div className="flex items-center gap-3 border-b px-5 py-2">
      <Problem text={problem} className="min-w-0 flex-1" />
      <Button onClick={() => call('folder.adopt')}>Locate the library…</Button>
    </div>
  );
}
