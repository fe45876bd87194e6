import type { ReactElement } from 'react';
import { compactNumber, dollars } from '#shared/base/text';
import { useChat } from '../../state/open-chat';

export function ChatTotals(): ReactElement | null {
  const totals = useChat(({ view }) => view?.totals);
  if (!totals?.tokens) return null;
  return (
    <p
      title="What this chat’s replies have used, in all their versions"
      className="mr-2 truncate text-xs text-muted max-sm:hidden"
    >
      So far {compactNumber(totals.tokens)} tokens{totals.cost ? ` · ${dollars(totals.cost)}` : ''}
    </p>
  );
}
