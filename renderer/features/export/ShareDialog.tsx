import { attemptAsync, xor } from 'es-toolkit';
import { ChevronDown, Lock } from 'lucide-react';
import { type ReactElement, useEffect, useMemo, useRef, useState } from 'react';
import { VList, type VListHandle } from 'virtua';
import { errorMessage } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import { SHARE_EXTRAS, SHARE_FORMATS, type ShareExtra, type ShareFormat } from '#shared/export';
import type { SharedPart, SharePreview } from '#shared/ipc/export';
import { call } from '../../state/api';
import { useShare } from '../../state/export-chats';
import { closeDialog } from '../../state/layout';
import { useLatest, useOutcome } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Folded } from '../../ui/Folded';
import { Menu, MenuItem } from '../../ui/Menu';
import { Scrolling } from '../../ui/Parts';
import { Problem, useAttempt } from '../../ui/Problem';
import { notify } from '../../ui/Toasts';
import { Markdown } from '../markdown/Markdown';
import { richText } from '../markdown/rich-text';

const EXTRAS: Record<ShareExtra, string> = {
  reasoning: 'Reasoning',
  tools: 'Tools and actions',
  quoted: 'Text from other chats',
  secrets: 'Secrets, unredacted',
};
const FORMATS: Record<ShareFormat, string> = {
  markdown: 'Markdown',
  html: 'Web page',
  pdf: 'PDF',
  word: 'Word',
};

async function previewOf(
  of: SharedPart,
): Promise<{ of: SharedPart; preview?: SharePreview; problem?: string }> {
  const [error, preview] = await attemptAsync(() => call('share.preview', of));
  return preview ? { of, preview } : { of, problem: errorMessage(error) };
}

export default function ShareDialog(): ReactElement {
  const { chat, first } = useShare();
  const { value: all = [], problem: whyNone } = useOutcome('share.exchanges', { chat });
  const [chosen, setChosen] = useState(first ? [first] : undefined);
  const [include, setInclude] = useState<ShareExtra[]>([]);
  const [refusals, setRefusals] = useState(0);
  const [problem, attempt] = useAttempt();
  const ids = all.map(({ id }) => id);
  const exchanges = chosen ?? ids;
  const ticked = new Set(exchanges);
  const key = JSON.stringify([exchanges, include, refusals]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the choices.
  const part = useMemo(() => ({ chat, exchanges, include }), [chat, key]);
  const shown = useLatest(() => previewOf(part), [part]);
  // Only what is on show can leave.
  const preview = shown?.of === part ? shown.preview : undefined;
  const isAll = ids.every((id) => ticked.has(id));

  const list = useRef<VListHandle>(null);
  const start = ids.indexOf(first ?? '');
  useEffect(() => void (start > 0 && list.current?.scrollToIndex(start, { align: 'center' })), [start]);

  async function copy({ markdown }: SharePreview): Promise<void> {
    await navigator.clipboard.write([
      new ClipboardItem({ 'text/plain': markdown, 'text/html': richText(markdown) }),
    ]);
    closeDialog();
    notify('Copied, as Markdown and as rich text');
  }

  async function save({ version }: SharePreview, format: ShareFormat): Promise<void> {
    const report = await call('share.save', { part, version, format }).catch((error) => {
      setRefusals(refusals + 1);
      throw error;
    });
    if (!report) return;
    closeDialog();
    notify(`Saved as ${report.path}`);
  }

  return (
    <Dialog title="Share a part" onClose={closeDialog} className="h-160 w-4xl">
      <div className="flex min-h-0 flex-1">
        <div className="flex w-68 max-w-2/5 shrink-0 flex-col border-r">
          <div
            hidden={all.length === 0}
            className="flex items-baseline justify-between gap-2 px-5 pt-3 pb-1 text-xs"
          >
            <p className="text-muted">
              {exchanges.length} of {plural(ids.length, 'exchange')}
            </p>
            <Button look="link" onClick={() => setChosen(isAll ? [] : ids)}>
              {isAll ? 'Select none' : 'Select all'}
            </Button>
          </div>
          {all.length > 0 && (
            <VList ref={list} data={all} className="min-h-0 flex-1 px-3">
              {({ id, text }, position) => (
                <Tick key={id} isOn={ticked.has(id)} onChange={() => setChosen(xor(exchanges, [id]))}>
                  {`${position + 1}. ${text}`}
                </Tick>
              )}
            </VList>
          )}
          <div className="mt-auto max-h-1/2 shrink-0 overflow-y-auto border-t px-4.5 py-2">
            <Folded label={include.length > 0 ? `Also include (${include.length})` : 'Also include'}>
              {SHARE_EXTRAS.map((extra) => (
                <Tick
                  key={extra}
                  isOn={include.includes(extra)}
                  onChange={() => setInclude(xor(include, [extra]))}
                >
                  {EXTRAS[extra]}
                </Tick>
              ))}
            </Folded>
          </div>
        </div>
        <Scrolling
          aria-label="Preview"
          className="min-w-0 flex-1 p-5 select-text focus-visible:-outline-offset-2"
        >
          {shown?.preview ? (
            <Markdown text={shown.preview.markdown} />
          ) : (
            all.length > 0 && <p className="text-muted">{shown?.problem}</p>
          )}
        </Scrolling>
      </div>
      <div className="flex items-center gap-2 border-t px-5 py-3">
        <div className="min-w-0 flex-1">
          <Problem text={problem ?? whyNone} />
          <p role="status" className="flex items-center gap-1.5 text-xs text-muted">
            {shown?.preview?.isPrivate && (
              <>
                <Lock size={12} /> This chat is private.{' '}
              </>
            )}
            {shown?.preview?.redacted && 'What looked like a secret is redacted.'}
          </p>
        </div>
        <Menu
          trigger={
            <Button disabled={!preview}>
              Save as <ChevronDown size={14} />
            </Button>
          }
        >
          {SHARE_FORMATS.map((format) => (
            <MenuItem key={format} onClick={() => preview && attempt(save(preview, format))}>
              {FORMATS[format]}
            </MenuItem>
          ))}
        </Menu>
        <Button look="primary" disabled={!preview} onClick={() => preview && attempt(copy(preview))}>
          Copy
        </Button>
      </div>
    </Dialog>
  );
}

function Tick({
  isOn,
  onChange,
  children,
}: {
  isOn: boolean;
  onChange(): void;
  children: string;
}): ReactElement {
  return (
    <label className="flex items-center gap-2 rounded-lg px-2 py-1 text-text hover:bg-hover">
      <input type="checkbox" className="shrink-0" checked={isOn} onChange={onChange} />
      <span dir="auto" title={children} className="truncate">
        {children}
      </span>
    </label>
  );
}
