import { ArrowUp, MessageSquareDashed, Paperclip, Square } from 'lucide-react';
import type { ReactElement } from 'react';
import { useEffect, useRef } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { EMPTY_DRAFT } from '#shared/chat/draft';
import { COMMANDS } from '#shared/commands';
import { runCommand } from '../../state/commands';
import { clearProblems, dropProblem, setDraft, useDrafts, useProblems, useSending } from '../../state/drafts';
import { closeOutput } from '../../state/layout';
import { useIsReplying } from '../../state/live-replies';
import { openDraftOwner, useChat } from '../../state/open-chat';
import { usePrompts } from '../../state/prompts';
import { useSettings } from '../../state/settings';
import { BUSY, submit } from '../../state/submit';
import { Button, IconButton } from '../../ui/Button';
import { Problem } from '../../ui/Problem';
import { MemorySwitch } from '../memory/MemorySwitch';
import { ModelPicker } from '../models/ModelPicker';
import { ToolButtons } from '../tools/ToolButtons';
import { AttachedFiles } from './attachments/AttachedFiles';
import { useRecall } from './history/use-recall';
import { MessageBox } from './MessageBox';
import { UnsentPrompts } from './UnsentPrompts';

export function Composer({ onSetUp }: { onSetUp(): void }): ReactElement {
  const owner = useChat(useShallow(openDraftOwner));
  const visit = useChat((open) => open.visit);
  const draft = useDrafts((drafts) => drafts[owner.key] ?? EMPTY_DRAFT);
  const recall = useRecall(draft.text, visit);
  const text = recall.recalled ?? draft.text;
  const isReplying = useIsReplying();
  const isBusy = useSending((all) => all[owner.key] !== undefined) || isReplying;
  const problems = useProblems((all) => all[owner.key]);
  const hasProvider = useSettings(({ providers }) => providers?.length !== 0);
  const input = useRef<HTMLTextAreaElement>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each visit to a chat starts ready for typing.
  useEffect(() => {
    closeOutput();
    input.current?.focus();
    // What went wrong in a chat waits there until it has been seen.
    return () => clearProblems(owner.key);
  }, [visit]);

  useEffect(() => {
    if (!isBusy) dropProblem(owner.key, BUSY);
  }, [isBusy, owner.key]);

  // “Connect a provider first” must not outlast the user's doing so.
  useEffect(() => {
    if (hasProvider) clearProblems(openDraftOwner().key);
  }, [hasProvider]);

  function change(typed: string): void {
    recall.replaceDraft();
    setDraft(owner, { text: typed });
  }

  function send(): void {
    if (submit(recall.recalled)) recall.show(undefined);
    input.current?.focus();
  }

  function stop(): void {
    void runCommand('stop');
    input.current?.focus();
  }

  function returnToTyping(taken?: string): void {
    usePrompts.setState({ isSearching: false });
    if (taken !== undefined) recall.show(taken);
    input.current?.focus();
  }

  return (
    <div className="flex flex-col line:flex-row line:flex-wrap line:*:basis-full">
      <UnsentPrompts owner={owner} setAside={draft.setAside} />
      <Problem text={problems?.join('\n')} className="max-h-28 overflow-y-auto px-4 pt-3 short:max-h-14" />
      <AttachedFiles owner={owner} files={draft.files} onRemoved={() => returnToTyping()} />
      <MessageBox
        ref={input}
        text={text}
        recall={recall}
        onChange={change}
        onSubmit={send}
        onReturn={returnToTyping}
      />
      <div className="flex items-center gap-1 px-2.5 pb-2.5 short:pb-1.5 line:ml-auto line:basis-auto! line:self-end line:py-2.5!">
        <IconButton icon={Paperclip} label={COMMANDS.attach.label} onClick={() => runCommand('attach')} />
        <MemorySwitch />
        <ToolButtons />
        <ModelPicker onSetUp={onSetUp} />
        <div className="flex-1" />
        {owner.isTemporary && <TemporaryNote />}
        <button
          // Two buttons, so that a press which began on one cannot end on the other.
          key={String(isReplying)}
          type="button"
          aria-label={isReplying ? 'Stop' : 'Send'}
          disabled={!isReplying && !text.trim() && draft.files.length === 0}
          className="grid size-7.5 shrink-0 place-items-center rounded-full bg-accent text-on-accent outline-offset-2 disabled:bg-hover disabled:text-muted"
          onClick={isReplying ? stop : send}
        >
          {isReplying ? <Square size={11} fill="currentColor" /> : <ArrowUp size={16} />}
        </button>
      </div>
    </div>
  );
}

export function TemporaryNote(): ReactElement {
  const hasStarted = useChat(({ view }) => view !== undefined);
  return (
    <p className="mr-2 flex shrink-0 items-center gap-1.5 text-[13px] text-muted">
      <MessageSquareDashed size={15} />
      Temporary, not saved
      {hasStarted && (
        <Button look="link" className="ml-1.5" onClick={() => runCommand('save')}>
          Save
        </Button>
      )}
    </p>
  );
}
