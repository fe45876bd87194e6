import { Focus } from 'lucide-react';
import type { ReactElement } from 'react';
import { plural } from '#shared/text';

export function FocusDivider({ earlier }: { earlier: number }): ReactElement {
  const rule = <span className="h-0 flex-1 border-t border-dashed border-accent" />;
  return (
    <div className="flex items-center gap-2 py-3 text-xs font-medium text-accent">
      {rule}
      <Focus size={14} />
      Focus starts here · {plural(earlier, 'earlier message')} {earlier === 1 ? 'is' : 'are'} kept
      {rule}
    </div>
  );
}
