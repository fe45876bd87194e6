import { Toast } from '@base-ui/react/toast';
import { X } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { errorMessage } from '#shared/base/errors';
import { Button, IconButton } from './Button';

const LINGER_MS = 10_000;
const manager = Toast.createToastManager();

const passingErrors = new Set<string>();

/** An error waits until it is dismissed or the user goes elsewhere; with `stays`, even then. Returns the function that dismisses it. */
export function notify(
  text: string,
  { undo, isError, stays }: { undo?: () => unknown; isError?: boolean; stays?: boolean } = {},
): () => void {
  const id: string = manager.add({
    // The same news twice is one toast, unless each has its own to undo or to wait for.
    id: isError || !(undo || stays) ? text : undefined,
    title: text,
    type: isError ? 'error' : undefined,
    timeout: stays || isError ? 0 : LINGER_MS,
    actionProps: undo && {
      children: 'Undo',
      onClick() {
        manager.close(id);
        undo();
      },
    },
  });
  if (isError && !stays) passingErrors.add(id);
  return () => manager.close(id);
}

export function leaveErrorsBehind(): void {
  for (const id of passingErrors) manager.close(id);
  passingErrors.clear();
}

/** `onReady` runs once `notify` can be heard. */
export function Toasts({ onReady }: { onReady(): unknown }): ReactElement {
  useEffect(() => void onReady(), [onReady]);
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        {/* In the header, beside its buttons: any lower would hide the prompt being answered. In quick-ask, under its line. */}
        <Toast.Viewport className="fixed top-[anchor(--line_bottom,0px)] right-4 z-10 mt-1.5 flex w-88 max-w-[90vw] flex-col gap-2 sm:right-44">
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function ToastList(): ReactElement[] {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root
      key={toast.id}
      toast={toast}
      className="popup flex items-center gap-3 py-1.5 pr-1.5 pl-4 data-limited:hidden data-[type=error]:border-danger"
    >
      <Toast.Title render={<p />} className="min-w-0 flex-1 wrap-break-word select-text" />
      <Toast.Action render={<Button look="link" className="font-medium" />} />
      <IconButton icon={X} label="Dismiss" onClick={() => manager.close(toast.id)} />
    </Toast.Root>
  ));
}

export const notifyFailure = (error: unknown): void => void notify(errorMessage(error), { isError: true });
