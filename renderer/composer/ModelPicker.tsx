import { Popover } from '@base-ui/react/popover';
import { ChevronDown } from 'lucide-react';
import { lazy, type ReactElement, Suspense } from 'react';
import { create } from 'zustand';
import type { ModelChoice } from '#shared/chat/schema';
import { call } from '../api';
import { changeSettings, useOpenChat } from '../chat/open-chat';
import { chosenModel } from '../chat/turn';
import { useSettings } from '../settings/settings';
import { Button } from '../ui/Button';

const ModelList = lazy(() => import('./ModelList'));

const usePicker = create(() => ({ isOpen: false }));
const setOpen = (isOpen: boolean): void => usePicker.setState({ isOpen });

export const openModelPicker = (): void => setOpen(true);

export function ModelPicker({ onSetUp }: { onSetUp(): void }): ReactElement {
  const { settings, providers } = useSettings();
  const choice = useOpenChat(chosenModel) ?? settings?.defaultModel;
  const { isOpen } = usePicker();

  async function choose(model: ModelChoice): Promise<void> {
    setOpen(false);
    await Promise.all([changeSettings({ model }), call('settings.set', { defaultModel: model })]);
  }

  if (providers?.length === 0) {
    return (
      <Button look="link" className="px-1.5 text-[13px]" onClick={onSetUp}>
        Connect a provider to chat
      </Button>
    );
  }
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger className="flex min-w-0 items-center gap-1 rounded-md px-1.5 py-1 text-[13px] text-muted hover:bg-hover">
        <span className="sr-only">Model: </span>
        <span className="truncate">{choice?.model ?? 'Choose a model'}</span>
        <ChevronDown size={13} />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner side="top" align="start" sideOffset={6}>
          <Popover.Popup
            aria-label="Models"
            className="popup flex max-h-[min(24rem,var(--available-height))] w-80 flex-col"
          >
            <Suspense>
              <ModelList providers={providers ?? []} onChoose={choose} />
            </Suspense>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
