import { type ReactElement, useEffect, useMemo } from 'react';
import { compactNumber } from '#shared/base/text';
import { buildContext, type Context, describeContext } from '#shared/context/build-context';
import { losesQuotations } from '#shared/context/outline';
import { budgetFor, describeCost, priceOfSending } from '#shared/context/quote';
import { useChatModel } from '../../state/chat-model';
import { showSummary } from '../../state/compaction';
import { showInspect } from '../../state/layout';
import { defaultModel, useModelInfo } from '../../state/models';
import { moveFocus } from '../../state/move-focus';
import { useChat } from '../../state/open-chat';
import { useDraftTokens } from '../../state/use-context';
import { Button } from '../../ui/Button';

/** What the next prompt will send and cost. */
export function ContextLine({ context }: { context: Context }): ReactElement {
  const { start } = context;
  const [before, share, after] = describeContext(context);
  const choice = useChatModel();
  const model = useModelInfo(choice);
  // The history counts as fixed here, so that a keystroke does not go through a long chat again.
  const budget = budgetFor([context], model, useDraftTokens());
  const { tokens, overflows } = buildContext({ messages: [], focus: 0 }, budget);
  const price = model && priceOfSending(model, tokens);
  const outline = useChat(({ view }) => view?.outline);
  const isUnquoted = useMemo(
    () => outline && choice && losesQuotations(outline, context.send, choice.provider),
    [outline, context, choice],
  );
  const room = model?.contextWindow
    ? ` of ${model.isSizeEstimated ? 'perhaps ' : ''}${compactNumber(model.contextWindow)}`
    : '';

  // An imported chat's first prompt is the one whose price matters most, so it cannot wait for a choice of model.
  useEffect(() => {
    if (!choice) defaultModel().catch(() => {});
  }, [choice]);

  return (
    <div className="flex items-baseline justify-between gap-x-3 text-xs text-muted">
      <p className="min-w-0">
        {before}
        <strong className="font-semibold text-text">{share}</strong>
        {after} ·{' '}
        <span className="whitespace-nowrap">
          <span className={overflows ? 'font-semibold text-danger' : undefined}>
            ≈{compactNumber(tokens)}
            {room} tokens{overflows && ', too many'}
          </span>
          {price ? ` · ${describeCost(price, model?.isPriceEstimated)}` : ''}
        </span>
        <span aria-live="polite" className="block text-text">
          {isUnquoted &&
            'Passages from your other chats are left out: you allowed them for another provider.'}
        </span>
      </p>
      <div className="flex items-baseline gap-3">
        {context.summary && (
          <Button look="link" onClick={() => showSummary()}>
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
