import { clsx } from 'clsx';
import { type ReactElement, type ReactNode, useCallback, useState } from 'react';
import { flushSync } from 'react-dom';
import { focusComposer } from '../../state/layout';
import { useChat } from '../../state/open-chat';
import { lazy } from '../../ui/on-first-use';
import { type Previewed, ShowPreview } from '../markdown/CodeBlock';

const PreviewPanel = lazy(() => import('./PreviewPanel'));

/** Lets the code blocks inside it open beside it or, where there is no room, in its place. */
export function WithPreview({ children }: { children: ReactNode }): ReactElement {
  const visit = useChat((open) => open.visit);
  const [opened, setOpened] = useState<Previewed & { visit: unknown; key: string; opener: Element | null }>();
  // A preview belongs to its chat.
  if (opened && opened.visit !== visit) setOpened(undefined);
  const show = useCallback(
    (block: Previewed) =>
      setOpened({ ...block, visit, key: crypto.randomUUID(), opener: document.activeElement }),
    [visit],
  );

  function close(): void {
    flushSync(() => setOpened(undefined));
    if (opened?.opener instanceof HTMLElement && opened.opener.isConnected) opened.opener.focus();
    else focusComposer();
  }

  return (
    <div className={clsx('flex min-h-0 flex-1', opened && '@container relative')}>
      <div className={clsx('flex min-w-0 flex-1 flex-col', opened && '@max-3xl:invisible')}>
        <ShowPreview value={show}>{children}</ShowPreview>
      </div>
      {opened && <PreviewPanel key={opened.key} code={opened.code} kind={opened.kind} onClose={close} />}
    </div>
  );
}
