import { MessageSquareDashed } from 'lucide-react';
import type { ReactElement } from 'react';

export function TemporaryWelcome(): ReactElement {
  return (
    <div className="column flex h-full flex-col items-center justify-center-safe gap-2 overflow-y-auto py-3 text-center text-muted">
      <MessageSquareDashed size={28} />
      <h2 className="text-lg font-semibold text-text">Temporary chat</h2>
      <p className="max-w-sm">
        Nothing here is written to this computer unless you type /save. The provider still receives what you
        send.
      </p>
    </div>
  );
}
