import { ChevronDown, Columns2, SlidersHorizontal } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { create } from 'zustand';
import { compactNumber, dollars } from '#shared/base/text';
import type { ModelChoice } from '#shared/chat/schema';
import { COMMANDS } from '#shared/commands';
import { priceOfSending } from '#shared/context/quote';
import { chatSettings, chooseModel, useChatModel } from '../../state/chat-model';
import { useQuestion } from '../../state/compaction';
import { compare } from '../../state/compare';
import { isQuickAsk } from '../../state/layout';
import { useChat, useDraftKey } from '../../state/open-chat';
import { useSettings } from '../../state/settings';
import { useEdit } from '../../state/use-edit';
import { Button, IconButton } from '../../ui/Button';
import { lazy } from '../../ui/on-first-use';
import { Popover } from '../../ui/Popover';
import { Question } from '../../ui/Question';

const ModelList = lazy(() => import('./ModelList'));
const ModelSettings = lazy(() => import('./ModelSettings'));

const usePicker = create(() => ({ isOpen: false }));
const setOpen = (isOpen: boolean): void => usePicker.setState({ isOpen });

export const openModelPicker = (): void => setOpen(useSettings.getState().providers?.length !== 0);

export function ModelPicker({ onSetUp }: { onSetUp(): void }): ReactElement {
  const providers = useSettings((state) => state.providers);
  const choice = useChatModel();
  const { isOpen } = usePicker();

  if (providers?.length === 0) {
    return (
      <Button look="link" className="px-1.5 text-[13px]" onClick={onSetUp}>
        Connect a provider to chat
      </Button>
    );
  }
  return (
    <div className="flex min-w-0 items-center">
      <ModelButton choice={choice} isOpen={isOpen} onOpenChange={setOpen} onChoose={chooseModel}>
        {!isQuickAsk && (
          <div className="border-t px-3.5 py-2">
            <Button
              look="link"
              onClick={() => {
                setOpen(false);
                compare();
              }}
            >
              <Columns2 size={14} />
              {COMMANDS.compare.label}
            </Button>
          </div>
        )}
      </ModelButton>
      <SettingsButton />
      <ModelCostDialog />
    </div>
  );
}

interface ModelButtonProps {
  choice?: ModelChoice;
  isOpen: boolean;
  onOpenChange(isOpen: boolean): void;
  onChoose(model: ModelChoice): unknown;
  /** Goes under the list. */
  children?: ReactNode;
}

export function ModelButton({
  choice,
  isOpen,
  onOpenChange,
  onChoose,
  children,
}: ModelButtonProps): ReactElement {
  const providers = useSettings((state) => state.providers);
  const own = useChatModel();
  function choose(model: ModelChoice): void {
    onOpenChange(false);
    onChoose(model);
  }
  return (
    <Popover
      label="Models"
      isOpen={isOpen}
      onOpenChange={onOpenChange}
      side="top"
      className="w-lg"
      trigger={
        <button
          type="button"
          className="flex min-w-0 items-center gap-1 rounded-md px-1.5 py-1 text-[13px] text-muted hover:bg-hover"
        >
          <span className="sr-only">Model: </span>
          <span className="truncate">{choice?.model ?? 'Choose a model'}</span>
          <ChevronDown size={13} />
        </button>
      }
    >
      <ModelList
        providers={providers ?? []}
        chosen={choice && choice !== own ? [choice] : undefined}
        onChoose={choose}
      />
      {children}
    </Popover>
  );
}

function SettingsButton(): ReactElement {
  const [edit, setEdit] = useEdit('system');
  const key = useDraftKey();
  const { system, temperature, effort } = useChat(chatSettings) ?? {};
  const isChanged = Boolean(system || effort) || temperature !== undefined;
  return (
    <>
      <IconButton
        icon={SlidersHorizontal}
        label="Chat settings"
        className={isChanged ? 'bg-accent-wash text-accent!' : undefined}
        onClick={() => setEdit({ text: system ?? '' })}
      />
      {edit && (
        <ModelSettings
          key={key}
          system={edit.text}
          onSystemChange={(text) => setEdit({ text })}
          onClose={() => setEdit()}
        />
      )}
    </>
  );
}

export function ModelCostDialog(): ReactElement | null {
  const request = useQuestion('cost');
  if (!request) return null;
  const { model, tokens, answer } = request;
  const price = priceOfSending(model, tokens);
  return (
    <Question
      title={
        price === undefined ? 'Send this large prompt?' : `Send this prompt for about ${dollars(price)}?`
      }
      answers={
        <Button look="primary" onClick={() => answer('send')}>
          Send anyway
        </Button>
      }
      onCancel={() => answer('cancel')}
    >
      <p>
        It sends about {compactNumber(tokens)} tokens to {model.id}
        {price === undefined && ', whose price is not known'}
        {model.isPriceEstimated && ', whose price is not known, so this is a cautious estimate'}. The reply is
        billed on top, and each later prompt sends this history again.
      </p>
      <p className="text-muted">To send less, cancel and drag the history slider to the right.</p>
    </Question>
  );
}
