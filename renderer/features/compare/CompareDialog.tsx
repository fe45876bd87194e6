import { sumBy, uniqBy } from 'es-toolkit';
import { X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { compactNumber, dollars } from '#shared/base/text';
import { EMPTY_DRAFT } from '#shared/chat/draft';
import type { ModelChoice } from '#shared/chat/schema';
import { buildContext, outlineAsAsked } from '#shared/context/build-context';
import { losesQuotations } from '#shared/context/outline';
import { ASSUMED_REPLY, budgetFor, priceOfAnswer } from '#shared/context/quote';
import { draftTokens } from '#shared/context/tokens';
import { type ModelInfo, modelKey } from '#shared/models/model';
import { MOST_COMPARED } from '#shared/reply';
import { useChatModel } from '../../state/chat-model';
import { tryOnPast, useComparison } from '../../state/compare';
import { hasContent, setDraft, useDrafts } from '../../state/drafts';
import { closeDialog } from '../../state/layout';
import { modelInfo } from '../../state/models';
import { openDraftOwner, useChat } from '../../state/open-chat';
import { useSections } from '../../state/sections';
import { useSettings } from '../../state/settings';
import { sendDraft } from '../../state/submit';
import { useLatest } from '../../state/use-answer';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { isKey } from '../../ui/keys';
import { Problem, useAttempt } from '../../ui/Problem';
import ModelList from '../models/ModelList';

/** Chooses the models for the draft, or for an earlier prompt, and shows the price before anything is sent. */
export default function CompareDialog(): ReactElement {
  const { past, models: last } = useComparison();
  const providers = useSettings((state) => state.providers) ?? [];
  const own = useChatModel();
  const [models, setModels] = useState(() =>
    uniqBy([...(own && !past ? [own] : []), ...last], modelKey)
      .filter(({ provider }) => providers.some(({ id }) => id === provider))
      .slice(0, MOST_COMPARED),
  );
  const owner = useChat(useShallow(openDraftOwner));
  const draft = useDrafts((drafts) => drafts[owner.key] ?? EMPTY_DRAFT);
  const asked = useChat(({ messages }) => past && messages.get(past.prompt)?.content);
  const { tokens, loses } = useRequest(past?.prompt, draftTokens(draft.text, draft.files));
  const untold = models.filter(loses).map(({ model }) => model);
  const infos = useModelInfos(models);
  const [problem, attempt] = useAttempt();
  const [isStarting, setStarting] = useState(false);
  const [isFull, setFull] = useState(false);
  const fewest = past ? 1 : 2;
  const canSend = !!infos && !isStarting && models.length >= fewest && (!!past || hasContent(draft));

  function toggle(model: ModelChoice): void {
    const others = models.filter((each) => modelKey(each) !== modelKey(model));
    setFull(others.length === MOST_COMPARED);
    if (others.length < MOST_COMPARED) setModels(others.length < models.length ? others : [...models, model]);
  }

  function send(): void {
    if (!canSend) return;
    useComparison.setState({ models });
    setStarting(true);
    if (past) attempt(tryOnPast(past, models).finally(() => setStarting(false)));
    else {
      closeDialog();
      sendDraft(models);
    }
  }

  return (
    <Dialog title={past ? 'Try on my past' : 'Side by side'} onClose={closeDialog} className="h-140 w-xl">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the key sends from any field inside. */}
      <div
        className="flex min-h-0 flex-1 flex-col overflow-y-auto"
        onKeyDown={(event) => isKey(event, 'CmdOrCtrl+Enter') && send()}
      >
        <div className="flex shrink-0 flex-col gap-2 border-b px-3.5 py-3">
          {past ? (
            <p dir="auto" className="line-clamp-2 wrap-anywhere whitespace-pre-wrap">
              {asked?.slice(0, 500)}
            </p>
          ) : (
            <textarea
              aria-label="Prompt"
              placeholder="One prompt for every model"
              dir="auto"
              rows={2}
              className="field resize-none short:h-9"
              value={draft.text}
              onChange={({ target }) => setDraft(owner, { text: target.value })}
            />
          )}
          <p className="text-xs text-muted short:hidden">
            {past
              ? 'Each gets the chat as it stood at this prompt, and no tools. The chat stays on its branch.'
              : `Each gets the chat so far${draft.files.length > 0 ? ' and your attachments' : ''}, and no tools.`}
          </p>
          <ul aria-label="Chosen models" className="flex flex-wrap gap-1.5 empty:hidden">
            {models.map((model) => (
              <li
                key={modelKey(model)}
                title={providers.find(({ id }) => id === model.provider)?.name}
                className="flex max-w-64 items-center rounded-lg bg-accent-wash pl-2.5"
              >
                <span className="truncate">{model.model}</span>
                <IconButton icon={X} label={`Remove ${model.model}`} onClick={() => toggle(model)} />
              </li>
            ))}
          </ul>
        </div>
        <div className="flex min-h-32 flex-1 flex-col">
          <ModelList providers={providers} chosen={models} onChoose={toggle} />
        </div>
        <Problem text={problem} className="px-3.5 py-2" />
        <div className="sticky bottom-0 flex shrink-0 items-center gap-3 border-t bg-raised px-3.5 py-2.5 short:py-1.5">
          <p role="status" className="min-w-0 flex-1 text-xs wrap-anywhere text-muted">
            {isFull && 'Four is the most. '}
            {models.length < fewest
              ? `Choose ${past ? 'up' : 'two'} to four models.`
              : infos && describeTotal(infos, tokens)}
            {untold.length > 0 && ` Passages from your other chats are left out for ${untold.join(', ')}.`}
          </p>
          <Button look="primary" disabled={!canSend} onClick={send}>
            Compare
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

/** The request for an earlier prompt or, without one, for the draft: its size, and who gets it without its quotations. */
function useRequest(
  prompt: string | undefined,
  typed: number,
): { tokens: number; loses(model: ModelChoice): boolean } {
  const outline = useChat(({ view }) => view?.outline) ?? { messages: [], focus: 0 };
  const sections = useSections((all) => all.sections).filter(({ kind }) => kind !== 'tools');
  const own = outline.messages.find(({ id }) => id === prompt)?.tokens ?? typed;
  const history = prompt ? outlineAsAsked(outline, prompt) : outline;
  const { tokens, send } = buildContext(history, budgetFor(sections, undefined, own));
  return { tokens, loses: ({ provider }) => losesQuotations(history, send, provider) };
}

/** Undefined until each of these very models is described, so that no price is shown for other ones. */
function useModelInfos(models: ModelChoice[]): ModelInfo[] | undefined {
  const described = useLatest(async () => {
    // A provider that cannot be reached says so in its column.
    const infos = models.map((choice) => modelInfo(choice).catch(() => ({ id: choice.model })));
    return { models, infos: await Promise.all(infos) };
  }, [models]);
  return described?.models === models ? described.infos : undefined;
}

function describeTotal(infos: ModelInfo[], tokens: number): string {
  const names = (some: ModelInfo[]): string => some.map(({ id }) => id).join(', ');
  const unpriced = infos.filter((info) => priceOfAnswer(info, tokens) === undefined);
  const small = infos.filter(({ contextWindow = Infinity }) => tokens > contextWindow);
  const total = sumBy(infos, (info) => priceOfAnswer(info, tokens) ?? 0);
  return [
    total > 0 &&
      `In all ${dollars(total)}${infos.some((info) => info.isPriceEstimated) ? ' (estimated)' : ''}, for about ${compactNumber(tokens)} tokens sent to each and ${ASSUMED_REPLY} back.`,
    total === 0 && unpriced.length === 0 && 'These are free.',
    unpriced.length > 0 && `No price is known for ${names(unpriced)}.`,
    small.length > 0 && `This is too long for ${names(small)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
