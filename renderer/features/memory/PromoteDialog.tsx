import { attemptAsync } from 'es-toolkit';
import { type FormEvent, type MouseEvent, type ReactElement, useId, useState } from 'react';
import { errorMessage } from '#shared/base/errors';
import type { Promotion, PromotionPreview } from '#shared/ipc/memory';
import { call } from '../../state/api';
import { closeDialog } from '../../state/layout';
import { usePromotion } from '../../state/promotion';
import { useLatest, useOutcome } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Choice, Field, type Options } from '../../ui/Form';
import { notify } from '../../ui/Toasts';

const USUAL_PLACES: Options<Promotion['to']> = {
  memory: ['In every chat', 'With any provider'],
  project: ['In one project', 'Only its chats get it'],
};
const RARE_PLACES: Options<Promotion['to']> = {
  signal: ['For two days', 'In other agents’ brief'],
  'session-only': ['As a receipt only', 'No model gets it'],
};

async function previewOf(
  of: Promotion,
): Promise<{ of: Promotion; preview?: PromotionPreview; problem?: string }> {
  const [error, preview] = await attemptAsync(() => call('memory.preview', of));
  return preview ? { of, preview } : { of, problem: errorMessage(error) };
}

export default function PromoteDialog(): ReactElement {
  const promotion = usePromotion();
  const projects = useOutcome('memory.contents', undefined, 'library.changed').value?.projects;
  const [ownProject] = useState(promotion.project);
  const listId = useId();

  const [showsAll, setShowsAll] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  const [isApplying, setApplying] = useState(false);

  const shown = useLatest(() => previewOf(promotion), [promotion]);

  /** The button goes, so the keyboard moves to the choices. */
  function showAll({ currentTarget }: MouseEvent<HTMLButtonElement>): void {
    currentTarget.form?.querySelector<HTMLElement>(':checked')?.focus();
    setShowsAll(true);
  }

  async function apply(event: FormEvent): Promise<void> {
    event.preventDefault();
    if (!shown?.preview) return;
    setApplying(true);
    try {
      const { destination } = await call('memory.promote', { promotion, version: shown.preview.version });
      closeDialog();
      notify(destination ? `Remembered in ${destination}` : 'Kept as a receipt only');
    } catch (error) {
      setRefusal(errorMessage(error));
      // A new object, so that the preview is taken afresh.
      usePromotion.setState({ ...promotion });
      setApplying(false);
    }
  }

  return (
    <Dialog title="Remember" onClose={closeDialog}>
      <form className="flex min-h-0 flex-col" onSubmit={apply}>
        <div className="flex flex-col gap-4 overflow-y-auto p-5">
          <Field label="What to remember">
            <textarea
              dir="auto"
              rows={3}
              className="field shrink-0 resize-none"
              value={promotion.summary}
              onChange={(event) => usePromotion.setState({ summary: event.target.value })}
            />
          </Field>
          <Choice
            legend="Where"
            options={{ ...USUAL_PLACES, ...(showsAll && RARE_PLACES) }}
            value={promotion.to}
            onChange={(to) => usePromotion.setState({ to, project: ownProject })}
            layout="grid-cols-2"
          />
          {!showsAll && (
            <Button look="link" className="-mt-2 self-start text-xs" onClick={showAll}>
              More choices
            </Button>
          )}
          {promotion.to === 'project' && (
            <Field label="Project">
              <input
                list={listId}
                className="field"
                value={promotion.project ?? ''}
                onChange={(event) => usePromotion.setState({ project: event.target.value })}
              />
            </Field>
          )}
          <datalist id={listId}>
            {projects?.map(({ name }) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          {shown?.preview && <Preview preview={shown.preview} />}
        </div>
        <div className="flex items-center gap-2 border-t px-5 py-3">
          <p role="alert" className="flex-1 text-danger">
            {shown?.of.summary.trim() && (shown.problem ?? refusal)}
          </p>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button
            look="primary"
            type="submit"
            disabled={isApplying || !shown?.preview || shown.of !== promotion}
          >
            Remember
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function Preview({ preview: { source, destination, text } }: { preview: PromotionPreview }): ReactElement {
  return (
    <section aria-label="Preview" className="rounded-xl border bg-code px-3.5 py-2.5 select-text">
      <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1">
        <dt className="text-muted">From</dt>
        <dd className="truncate">{source.title}</dd>
        <dt className="text-muted">To</dt>
        <dd className="truncate">{destination ?? 'Only a receipt in memory/events.jsonl'}</dd>
        {destination && <dt className="text-muted">Adds</dt>}
        {destination && (
          <dd dir="auto" className={text && 'font-mono text-[13px] wrap-anywhere whitespace-pre-wrap'}>
            {text.trim() || 'Nothing, as it is there already'}
          </dd>
        )}
      </dl>
    </section>
  );
}
