import { ChevronRight } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { errorMessage } from '#shared/base/errors';
import { compactNumber, dollars, plural } from '#shared/base/text';
import { aboutCost, priceOfSending } from '#shared/context/quote';
import { SECTION_KINDS, type Section, tokensIn } from '#shared/context/sections';
import type { InspectedMessage, Inspection } from '#shared/ipc/context';
import { call } from '../../state/api';
import { chatSettingsSaved, useChatModel } from '../../state/chat-model';
import { draftOf, useDrafts } from '../../state/drafts';
import { closeContextDialog } from '../../state/layout';
import { useModelInfo } from '../../state/models';
import { focusSaved } from '../../state/move-focus';
import { openDraftOwner, useChat, useDraftKey } from '../../state/open-chat';
import { requestChatOf } from '../../state/sections';
import { useLatest } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Problem } from '../../ui/Problem';
import { Gathered } from '../ask/Gathered';

const PAGE = 100;
const TRIMMING_MS = 200;
const KINDS: Record<Section['kind'], string> = {
  tools: 'tools',
  system: 'system prompt',
  memory: 'memory',
  file: 'files',
  summary: 'summary',
};
const about = (tokens: number): string => (tokens ? `≈${tokens.toLocaleString('en')}` : '0');

export default function InspectDialog(): ReactElement {
  const choice = useChatModel();
  const model = useModelInfo(choice);
  const key = useDraftKey();
  const files = useDrafts((drafts) => drafts[key]?.files);
  const totals = useChat(({ view }) => view?.totals);
  const [filesAtFirst] = useState(files);

  const inspect = (): Promise<{ inspection?: Inspection; problem?: string }> =>
    Promise.all([focusSaved(), chatSettingsSaved()])
      .then(() => call('context.inspect', { chat: requestChatOf(choice), draft: draftOf(openDraftOwner()) }))
      .then(
        (inspection) => ({ inspection }),
        (error) => ({ problem: errorMessage(error) }),
      );
  const { inspection, problem } =
    useLatest(inspect, [choice, files], files === filesAtFirst ? 0 : TRIMMING_MS) ?? {};

  const total = inspection ? tokensIn(inspection.sections) + inspection.messageTokens : 0;
  const price = model && priceOfSending(model, total);
  const room = model?.contextWindow;
  return (
    <Dialog title="The next request" onClose={closeContextDialog} className="w-3xl">
      <Problem text={problem} className="p-5" />
      {inspection && (
        <>
          <Parts {...inspection}>
            <Gathered model={model} />
          </Parts>
          <div className="flex flex-wrap justify-between gap-x-4 border-t px-5 py-3">
            <p className={room && total > room ? 'font-semibold text-danger' : 'font-semibold'}>
              {about(total)}
              {room && ` of ${room.toLocaleString('en')}`} tokens
            </p>
            <p className="text-muted">
              {model?.id ?? 'No model chosen'} ·{' '}
              {price === undefined
                ? 'price not known'
                : price
                  ? `${aboutCost(price, model?.isPriceEstimated)}, plus the reply`
                  : 'free'}
            </p>
            {totals && totals.tokens > 0 && (
              <p className="basis-full pt-1 text-xs text-muted">
                So far {compactNumber(totals.tokens)} tokens{totals.cost > 0 && ` · ${dollars(totals.cost)}`},
                in all of this chat’s replies
              </p>
            )}
          </div>
        </>
      )}
    </Dialog>
  );
}

function Parts({
  sections,
  messages,
  messageTokens,
  children,
}: Inspection & { children: ReactNode }): ReactElement {
  const [shown, setShown] = useState(PAGE);
  const hidden = Math.max(0, messages.length - shown);
  const absent = SECTION_KINDS.filter((kind) => !sections.some((each) => each.kind === kind));
  return (
    <div className="overflow-y-auto px-3 py-2">
      {children}
      {sections.map(({ kind, label, text, tokens, detail, problem }) => (
        <Part key={kind + label} label={label} tokens={tokens} text={text}>
          {problem ? (
            <span className="text-danger">{problem}</span>
          ) : (
            (detail ?? (kind !== 'file' && text.slice(0, 300).replace(/^# .*/, '')))
          )}
        </Part>
      ))}
      {absent.length > 0 && (
        <p className="px-2 py-1.5 text-muted">
          No {new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(absent.map((kind) => KINDS[kind]))}
          .
        </p>
      )}
      <h3 className="mt-2 flex justify-between border-t px-2 pt-3 pb-1.5 font-semibold">
        Messages <span className="tabular-nums">{about(messageTokens)}</span>
      </h3>
      {hidden > 0 && (
        <Button look="link" className="m-2" onClick={() => setShown(shown + PAGE)}>
          Show earlier ones ({hidden.toLocaleString('en')})
        </Button>
      )}
      {messages.slice(hidden).map((message, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a request's messages have only their positions.
        <MessagePart key={hidden + position} {...message} />
      ))}
    </div>
  );
}

function MessagePart({ role, text, images, tokens }: InspectedMessage): ReactElement {
  return (
    <Part label={<span className="inline-block w-16 capitalize">{role}</span>} tokens={tokens} text={text}>
      {images > 0 && `${plural(images, 'image')} · `}
      {text.slice(0, 200)}
    </Part>
  );
}

interface PartProps {
  label: ReactNode;
  tokens: number;
  text: string;
  /** A line to show beside the label. */
  children: ReactNode;
}

function Part({ label, tokens, text, children }: PartProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="group" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="flex items-center gap-2 rounded-lg px-2 py-1.5 hover:bg-hover">
        <ChevronRight size={14} className="shrink-0 text-muted group-open:rotate-90" />
        <span className="font-medium wrap-anywhere">{label}</span>
        <span className="min-w-0 flex-1 truncate text-muted">{children}</span>
        <span className="text-muted tabular-nums">{about(tokens)}</span>
      </summary>
      {isOpen && (
        <div className="mx-2 mt-1 mb-2 rounded-lg bg-prompt p-3 font-mono text-xs wrap-anywhere whitespace-pre-wrap select-text">
          {text || children}
        </div>
      )}
    </details>
  );
}
