import { LoaderCircle } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { compactNumber, plural } from '#shared/base/text';
import { describePrice } from '#shared/context/quote';
import { call } from '../../state/api';
import { useCompacting, useQuestion } from '../../state/compaction';
import { useContextDialog } from '../../state/layout';
import { useChat } from '../../state/open-chat';
import { useFollowSections } from '../../state/sections';
import { Button } from '../../ui/Button';
import { lazy } from '../../ui/on-first-use';
import { Problem } from '../../ui/Problem';
import { Question } from '../../ui/Question';

const DIALOGS = {
  inspect: lazy(() => import('./InspectDialog')),
  files: lazy(() => import('./KeptFilesDialog')),
};
const ROW = 'flex items-center gap-2 border-b px-4 py-1.5 text-xs text-muted';

/** Above the message box: a summary under way. It holds the context's dialogs too. */
export function ContextPanel(): ReactElement {
  useFollowSections();
  const OpenDialog = useContextDialog(({ dialog }) => dialog && DIALOGS[dialog]);
  return (
    <>
      <Progress />
      <CompactionDialog />
      {OpenDialog && <OpenDialog />}
    </>
  );
}

function Progress(): ReactNode {
  const chat = useChat(({ view }) => view?.head.id ?? '');
  const done = useCompacting((all) => all[chat]);
  if (done === undefined) return null;
  return (
    <div className={ROW}>
      <LoaderCircle size={14} className="motion-safe:animate-spin" />
      <p role="status" className="flex-1">
        Summarising older messages to make room…{done > 0 && ` ${Math.floor(done * 100)}%`}
      </p>
      <Button look="link" onClick={() => call('context.stopCompacting', { chat })}>
        Stop summarising
      </Button>
    </div>
  );
}

export function CompactionDialog(): ReactNode {
  const question = useQuestion('compaction');
  if (!question) return null;
  const { model, messages, tokens, requests, cost, overflows, failure, canSend, canFocus, answer } = question;

  return (
    <Question
      title={failure ? 'No summary was made' : 'Summarise the older messages?'}
      answers={
        <>
          {canFocus && <Button onClick={() => answer('focus')}>Use recent messages only</Button>}
          {canSend && <Button onClick={() => answer('send')}>Send as it is</Button>}
          <Button look="primary" onClick={() => answer('summarise')}>
            {failure ? 'Try again' : 'Summarise'}
          </Button>
        </>
      }
      onCancel={() => answer('cancel')}
      className="w-xl"
    >
      <Problem text={failure} />
      <p>
        {overflows && 'This chat is too long for the model. '}To make a summary, {model.id} reads{' '}
        {plural(messages, 'message')} (≈{compactNumber(tokens)} tokens) in about {plural(requests, 'request')}
        . {describePrice(cost)}
      </p>
      <p className="text-muted">
        {failure
          ? 'Every message is as it was. You can also cancel and choose another model.'
          : 'Every message stays in the chat, and you can edit or undo the summary.'}
      </p>
    </Question>
  );
}
