import { Popover } from '@base-ui/react/popover';
import { Shuffle } from 'lucide-react';
import { lazy, type ReactElement, Suspense, useState } from 'react';
import type { ModelChoice } from '#shared/chat/schema';
import { useSettings } from '../settings/settings';
import { IconButton } from '../ui/Button';

const ModelList = lazy(() => import('../composer/ModelList'));

interface OtherModelButtonProps {
  disabled: boolean;
  onChoose(model: ModelChoice): unknown;
}

export function OtherModelButton({ disabled, onChoose }: OtherModelButtonProps): ReactElement | null {
  const providers = useSettings((settings) => settings.providers);
  const [isOpen, setOpen] = useState(false);
  if (!providers?.length) return null;

  function choose(model: ModelChoice): void {
    setOpen(false);
    onChoose(model);
  }
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger
        disabled={disabled}
        render={<IconButton icon={Shuffle} label="Answer with another model" />}
      />
      <Popover.Portal>
        <Popover.Positioner align="start" sideOffset={4}>
          <Popover.Popup
            aria-label="Models"
            className="popup flex max-h-[min(24rem,var(--available-height))] w-80 flex-col"
          >
            <Suspense>
              <ModelList providers={providers} onChoose={choose} />
            </Suspense>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
