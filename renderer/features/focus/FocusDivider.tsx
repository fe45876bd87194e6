import { Focus } from 'lucide-react';
import type { ReactElement } from 'react';
import { plural } from '#shared/base/text';
import type { Context } from '#shared/context/build-context';
import { messagesIn } from '#shared/context/describe';

export function FocusDivider({ context: { start, exchanges } }: { context: Context }): ReactElement {
  const rule = <span className="h-0 flex-1 border-t border-dashed border-accent" />;
  const pinned = messagesIn(exchanges.filter(({ sent, end }) => sent && end <= start));
  return (
    <div className="flex items-center gap-2 py-3 text-xs font-medium text-accent">
      {rule}
      <Focus size={14} />
      Focus starts here · {plural(start, 'earlier message')} {start === 1 ? 'is' : 'are'} kept
      {pinned > 0 && `, ${pinned.toLocaleString('en')} of them pinned`}
      {rule}
    </div>
  );
}
