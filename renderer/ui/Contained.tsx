import { CircleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { errorMessage } from '#shared/base/errors';
import { Button } from './Button';

/** If `children` cannot be drawn, says so in their place, and the rest of the window goes on. */
export function Contained({ children }: { children: ReactNode }): ReactElement {
  return <ErrorBoundary FallbackComponent={Fault}>{children}</ErrorBoundary>;
}

function Fault({ error }: FallbackProps): ReactElement {
  return (
    <div role="alert" className="column flex h-full flex-col items-center justify-center gap-2 text-center">
      <CircleAlert size={20} className="text-danger" />
      <p className="font-semibold">This could not be shown. Your saved chats are not affected.</p>
      <p className="line-clamp-3 wrap-anywhere text-muted select-text">{errorMessage(error)}</p>
      {/* Drawing again is not enough: code that failed to load is not fetched twice. */}
      <Button onClick={() => location.reload()}>Reload the window</Button>
    </div>
  );
}
