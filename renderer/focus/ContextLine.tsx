import { type ReactElement, useEffect } from 'react';
import type { Context } from '#shared/context/build-context';
import { describeContext } from '#shared/context/describe';
import { priceOfSending } from '#shared/models/quote';
import { compactNumber, dollars } from '#shared/text';
import { useChatModel } from '../chat/chat-model';
import { useOpenChat } from '../chat/open-chat';
import { showInspect } from '../context/panel';
import { showSummary } from '../context/show-summary';
import { defaultModel, useModelInfo } from '../settings/models';
import { Button } from '../ui/Button';
import { moveFocus } from './move-focus';

const andPrice = (price?: number): string => (price ? ` · ${dollars(price)}` : '');

/** What the next prompt will send and cost, and what the chat has used so far. */
export function ContextLine({ context }: { context: Context }): ReactElement {
  const { tokens, start, overflows } = context;
  const [before, share, after] = describeContext(context);
  const totals = useOpenChat(({ view }) => view?.totals);
  const choice = useChatModel();
  const model = useModelInfo(choice);
  const room = model?.contextWindow ? ` of ${compactNumber(model.contextWindow)}` : '';

  // An imported chat's first prompt is the one whose price matters most, so it cannot wait for a choice of model.
  useEffect(() => {
    if (!choice) defaultModel().catch(() => {});
  }, [choice]);

  return (
    <div className="mt-2 flex flex-wrap items-baseline justify-between gap-x-3 text-xs text-muted">
      <p>
        {before}
        <strong className="font-semibold text-text">{share}</strong>
        {after} ·{' '}
        <span className={overflows ? 'font-semibold text-danger' : undefined}>
          ≈{compactNumber(tokens)}
          {room} tokens{overflows && ', too many'}
        </span>
        {andPrice(model && priceOfSending(model, tokens))}
      </p>
      <div className="flex items-baseline gap-3">
        {totals && totals.tokens > 0 && (
          <p title="What this chat’s replies have used, in all their versions">
            So far {compactNumber(totals.tokens)} tokens{andPrice(totals.cost)}
          </p>
        )}
        {context.summary && (
          <Button look="link" onClick={showSummary}>
            Summary
          </Button>
        )}
        <Button look="link" onClick={showInspect}>
          Inspect
        </Button>
        {start > 0 && (
          <Button look="link" onClick={() => moveFocus(0)}>
            Reset
          </Button>
        )}
      </div>
    </div>
  );
}
