import { difference, intersection, sortBy, union } from 'es-toolkit';
import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react';
import { errorMessage } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import { type Excerpt, excerptFrom, sourceOf } from '#shared/chat/excerpts';
import type { ModelChoice } from '#shared/chat/schema';
import { describeCost, priceOfSending } from '#shared/context/quote';
import { tokensIn } from '#shared/context/sections';
import { draftTokens, estimateTokens } from '#shared/context/tokens';
import { takeOperators } from '#shared/search-operators';
import { answerChat, answerFrom, stopAsking } from '../../state/answer';
import { call } from '../../state/api';
import { useChatModel } from '../../state/chat-model';
import { defaultModel, modelInfo, useModelInfo } from '../../state/models';
import { isTemporary } from '../../state/open-chat';
import { useSettings } from '../../state/settings';
import { useLatest, useOutcome } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { shortDate } from '../../ui/dates';
import { isKey } from '../../ui/keys';
import { Marked } from '../../ui/Marked';
import { Scrolling } from '../../ui/Parts';
import { Problem } from '../../ui/Problem';
import { ModelButton } from '../models/ModelPicker';

const MOST_TOKENS = 6000;
/** More would not be read before they are sent. */
const MOST_PASSAGES = 24;
/** Of a small model's window. The headings, the instructions and the answer need the rest. */
const WINDOW_SHARE = 0.4;
const TYPING_MS = 250;

interface Found {
  question: string;
  model?: ModelChoice;
  passages: Excerpt[];
  problem?: string;
}

async function find(question: string, chosen?: ModelChoice): Promise<Found> {
  // Without a model the passages can still be read, and sending says what is wrong.
  const model = chosen ?? (await defaultModel().catch(() => undefined));
  const room = model && (await modelInfo(model).catch(() => undefined))?.contextWindow;
  const budget = Math.min(MOST_TOKENS, Math.floor((room || Infinity) * WINDOW_SHARE));
  try {
    const recalled = question.trim()
      ? await call('meaning.recall', { question, budget, limit: MOST_PASSAGES })
      : [];
    // The best chat first, and each chat's passages in the order of time.
    const chats = [...Map.groupBy(recalled, ({ id }) => id).values()];
    const ordered = chats.flatMap((ofChat) => sortBy(ofChat, [({ date }) => Date.parse(date)]));
    return { question, model, passages: ordered.map((each) => excerptFrom(each)) };
  } catch (error) {
    return { question, model, passages: [], problem: errorMessage(error) };
  }
}

/** By its message, so that it stays unticked when another question or model cuts it differently. */
const keyOf = ({ excerpt }: Excerpt): string => excerpt.url ?? '';

/** Shows all that would be sent, and to whom. Nothing leaves before its one button is pressed. */
export default function AnswerDialog({ asked }: { asked: string }): ReactElement {
  const [question, setQuestion] = useState(asked);
  const usual = useChatModel();
  const [picked, setPicked] = useState<ModelChoice>();
  const [isPicking, setPicking] = useState(false);
  const hasProviders = useSettings(({ providers }) => providers?.length !== 0);
  const wanted = picked ?? usual;
  const found = useLatest(
    () => find(question, wanted),
    [question, wanted?.provider, wanted?.model],
    question === asked ? 0 : TYPING_MS,
  );
  const choice = wanted ?? found?.model;
  const [unticked, setUnticked] = useState<string[]>([]);
  const [failure, setFailure] = useState<string>();
  const sendButton = useRef<HTMLButtonElement>(null);
  const isSending = useRef(false);

  const { passages = [] } = found ?? {};
  const ticked = passages.filter((each) => !unticked.includes(keyOf(each)));
  const text = takeOperators(`${question} `).rest.trim();
  const model = useModelInfo(choice);
  const { settings, project } = answerChat(choice);
  const chat = { project, settings: { ...settings, past_chats: false }, isTemporary: isTemporary() };
  const sections = useOutcome('context.sections', chat).value ?? [];
  const tokens = tokensIn(sections) + draftTokens(text, ticked);
  const price = model && priceOfSending(model, tokens);
  const provider = useSettings(({ providers }) => providers?.find(({ id }) => id === choice?.provider));
  const isCurrent = found?.question === question && found.model?.model === choice?.model;
  const canSend = isCurrent && provider && text && ticked.length > 0;

  async function send(): Promise<void> {
    if (!canSend || !choice || isSending.current) return;
    isSending.current = true;
    await answerFrom(text, ticked, choice).catch((error) => setFailure(`Not sent. ${errorMessage(error)}`));
    isSending.current = false;
  }

  /** Enter alone, which may have opened this or may mean "look", only goes to the button. */
  function onKeyDown(event: KeyboardEvent): void {
    if (isKey(event, 'Enter')) sendButton.current?.focus();
    else if (isKey(event, 'CmdOrCtrl+Enter')) void send();
    else return;
    event.preventDefault();
  }

  function tick(some: Excerpt[], isTicked: boolean): void {
    setUnticked((isTicked ? difference : union)(unticked, some.map(keyOf)));
  }

  return (
    <Dialog title="Answer from your chats" onClose={stopAsking} className="h-150 w-3xl">
      <input
        aria-label="Question"
        placeholder="What did I decide about…?"
        dir="auto"
        className="h-12 shrink-0 border-b px-5 text-base outline-none"
        value={question}
        onChange={({ target }) => setQuestion(target.value)}
        onKeyDown={onKeyDown}
      />
      <Scrolling aria-label="Passages" aria-busy={!isCurrent} className="flex-1 p-2 -outline-offset-2">
        {[...Map.groupBy(passages, (each) => sourceOf(each)?.chat)].map(([id, ofChat]) => (
          <ChatPassages key={id} passages={ofChat} ticked={ticked} onTick={tick} />
        ))}
        {passages.length === 0 && (
          <p className="px-6 py-10 text-center text-muted">
            {!question.trim()
              ? 'Ask a question to see the passages that bear on it.'
              : isCurrent
                ? (found.problem ?? 'Nothing found. Private chats are left out.')
                : 'Looking…'}
          </p>
        )}
      </Scrolling>
      <Problem text={failure} className="border-t px-5 py-2" />
      <div className="flex items-center gap-3 border-t py-2.5 pr-3 pl-5">
        <p role="status" className="min-w-0 flex-1 text-xs text-muted">
          {passages.length > 0 && (
            <>
              {ticked.length} of {plural(passages.length, 'passage')} · ≈{plural(tokens, 'token')} in all ·{' '}
              {price === undefined
                ? 'price not known'
                : price
                  ? `${describeCost(price, model?.isPriceEstimated)}, plus the reply`
                  : 'free'}
            </>
          )}
        </p>
        {hasProviders ? (
          <ModelButton choice={choice} isOpen={isPicking} onOpenChange={setPicking} onChoose={setPicked} />
        ) : (
          <p className="text-xs text-muted">Connect a provider in Settings first.</p>
        )}
        <Button ref={sendButton} look="primary" disabled={!canSend} onClick={send}>
          {provider?.kind === 'embedded'
            ? 'Answer on this computer'
            : `Send to ${provider?.name ?? 'a provider'}`}
        </Button>
      </div>
    </Dialog>
  );
}

interface ChatPassagesProps {
  passages: Excerpt[];
  ticked: Excerpt[];
  onTick(passages: Excerpt[], isTicked: boolean): void;
}

/** Those of one chat. Its own tick sets them all. */
function ChatPassages({ passages, ticked, onTick }: ChatPassagesProps): ReactElement {
  const name = passages[0]?.name;
  const count = intersection(passages, ticked).length;
  return (
    <div className="px-3 py-2">
      <label className="flex items-center gap-3 font-semibold">
        <input
          type="checkbox"
          ref={(box) =>
            void Object.assign(box ?? {}, { indeterminate: count > 0 && count < passages.length })
          }
          checked={count > 0}
          onChange={({ target }) => onTick(passages, target.checked)}
        />
        <span dir="auto" className="truncate">
          {name}
        </span>
      </label>
      {passages.map((passage) => {
        const { text = '', excerpt } = passage;
        return (
          <label
            key={excerpt.url}
            className="ml-4.5 flex items-baseline gap-3 rounded-lg px-2 py-1 hover:bg-hover"
          >
            <input
              type="checkbox"
              className="shrink-0 translate-y-0.5"
              checked={ticked.includes(passage)}
              onChange={({ target }) => onTick([passage], target.checked)}
            />
            <span dir="auto" className="min-w-0 flex-1 wrap-anywhere text-muted">
              <Marked text={text} marks={[]} />
            </span>
            <span className="shrink-0 text-xs text-muted">
              {excerpt.date && shortDate(excerpt.date)} · ≈{plural(estimateTokens(text), 'token')}
            </span>
          </label>
        );
      })}
    </div>
  );
}
