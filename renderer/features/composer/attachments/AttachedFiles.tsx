import { FileText, Link, LoaderCircle, MessageSquare, Pin, X } from 'lucide-react';
import { memo, type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { errorMessage } from '#shared/base/errors';
import { compactNumber, plural } from '#shared/base/text';
import type { DraftFile } from '#shared/chat/draft';
import { tokensIn } from '#shared/context/sections';
import { estimateTokens } from '#shared/context/tokens';
import type { SectionSize } from '#shared/ipc/context';
import { attachAddress, attachedFrom, isImage, useReading } from '../../../state/attach';
import { addProblem, type DraftOwner, draftOf, setDraft, useDrafts } from '../../../state/drafts';
import { showInspect, showKeptFiles } from '../../../state/layout';
import { usePage } from '../../../state/navigation';
import { useSections } from '../../../state/sections';
import { Button, IconButton } from '../../../ui/Button';
import { keepFile } from '../../context/kept-files';

interface AttachedFilesProps {
  owner: DraftOwner;
  files: DraftFile[];
  onRemoved(): void;
}

export function AttachedFiles({ owner, files, onRemoved }: AttachedFilesProps): ReactElement | null {
  const reading = useReading().filter(({ key }) => key === owner.key);
  // A project's page lists its files itself.
  const isListed = usePage()?.name === 'project';
  const kept = useSections(({ sections }) => sections).filter(({ kind }) => kind === 'file' && !isListed);
  const address = useDrafts((drafts) => lastAddressIn(drafts[owner.key]?.text ?? ''));
  const isOffered =
    address &&
    !files.some(({ url }) => url === address) &&
    !reading.some(({ file }) => file.name === address);
  if (kept.length + files.length + reading.length === 0 && !isOffered) return null;

  function remove(position: number): void {
    setDraft(owner, { files: files.toSpliced(position, 1) });
    onRemoved();
  }

  async function keep(file: DraftFile): Promise<void> {
    try {
      if (!(await keepFile('chat', { path: attachedFrom.get(file) ?? '' }))) return;
      setDraft(owner, { files: draftOf(owner).files.filter((each) => each !== file) });
      onRemoved();
    } catch (error) {
      addProblem(owner.key, errorMessage(error));
    }
  }

  return (
    <ul aria-label="Attachments" className="flex max-h-32 flex-wrap gap-2 overflow-y-auto px-3 pt-3">
      {kept.length > 0 && <KeptChip files={kept} />}
      {files.map((file, position) => (
        <Chip
          // Two files may have one name. Removing one renews every chip, so no × passes to the next file.
          // biome-ignore lint/suspicious/noArrayIndexKey: a chip keeps no state.
          key={`${position} of ${files.length}`}
          name={file.name}
          icon={
            isImage(file) ? (
              <Thumbnail file={file} />
            ) : file.excerpt ? (
              <Gathered name={file.name} />
            ) : (
              <FileText size={18} />
            )
          }
          note={
            isImage(file) ? (
              'Image'
            ) : (
              <>
                {file.excerpt?.private && 'Private · '}
                <Tokens text={file.text ?? ''} />
              </>
            )
          }
        >
          {!isImage(file) && attachedFrom.get(file) && (
            <IconButton
              icon={Pin}
              label={`Attach ${file.name} to every prompt`}
              className="-mr-2"
              onClick={() => keep(file)}
            />
          )}
          <IconButton icon={X} label={`Remove ${file.name}`} onClick={() => remove(position)} />
        </Chip>
      ))}
      {reading.map(({ id, file }) => (
        <Chip
          key={id}
          name={file.name}
          icon={<LoaderCircle size={18} className="motion-safe:animate-spin" />}
          note="Reading…"
        />
      ))}
      {isOffered && (
        <li className="flex min-w-0 text-xs">
          <Button
            look="link"
            title={address}
            className="max-w-full"
            onClick={() => {
              void attachAddress(address);
              onRemoved();
            }}
          >
            <Link size={13} className="shrink-0" />
            <span className="truncate">Attach the page from {URL.parse(address)?.host}</span>
          </Button>
        </li>
      )}
    </ul>
  );
}

/** So that a long draft costs a keystroke no more than a short one. */
const SEARCHED_CHARACTERS = 10_000;

/** Without the punctuation of the sentence around it. Brackets in an address come in pairs. */
function lastAddressIn(text: string): string | undefined {
  const addresses = text.slice(-SEARCHED_CHARACTERS).match(/https?:\/\/(?:[^\s<>"`()，。]|\([^\s()]*\))+/g);
  const last = addresses?.at(-1)?.replace(/[.,;:!?'*]{1,5}$/, '');
  return last && /\w[.:]\w/.test(URL.parse(last)?.host ?? '') ? last : undefined;
}

interface ChipProps {
  name: string;
  icon: ReactNode;
  note: ReactNode;
  children?: ReactNode;
}

function Chip({ name, icon, note, children }: ChipProps): ReactElement {
  return (
    <li className="flex max-w-64 items-center gap-2 rounded-xl border p-1 text-xs">
      <span className="grid size-9 shrink-0 place-items-center overflow-hidden rounded-lg bg-prompt text-muted">
        {icon}
      </span>
      <span className="min-w-0 last:pr-2">
        <span dir="auto" title={name} className="block truncate font-medium">
          {name}
        </span>
        <span className="text-muted">{note}</span>
      </span>
      {children}
    </li>
  );
}

/** The files that are read afresh for each prompt: the chat's and its project's. */
function KeptChip({ files }: { files: SectionSize[] }): ReactElement {
  const broken = files.filter(({ problem }) => problem).length;
  const waiting = files.filter(({ problem, tokens }) => !problem && tokens === 0).length;
  return (
    <Chip
      name={files.map(({ label }) => label.replace(/^.*[\\/]/, '')).join(', ')}
      icon={
        <IconButton
          icon={Pin}
          label="Files attached to every prompt"
          className="size-full -outline-offset-2 text-accent!"
          onClick={showKeptFiles}
        />
      }
      note={
        broken > 0 ? (
          <span className="text-danger">{plural(broken, 'file')} cannot be read</span>
        ) : waiting > 0 ? (
          `${plural(waiting, 'file')} not read until you confirm`
        ) : (
          `Every prompt · ≈${compactNumber(tokensIn(files))} tokens`
        )
      }
    />
  );
}

function Gathered({ name }: { name: string }): ReactElement {
  return (
    <IconButton
      icon={MessageSquare}
      label={`Read or trim ${name}`}
      className="size-full"
      onClick={showInspect}
    />
  );
}

// Counted once, and not at each keystroke.
const Tokens = memo(({ text }: { text: string }) => `≈${plural(estimateTokens(text), 'token')}`);

function Thumbnail({ file: { bytes, media_type } }: { file: DraftFile }): ReactElement {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const created = URL.createObjectURL(new Blob([bytes ?? ''], { type: media_type }));
    setUrl(created);
    return () => URL.revokeObjectURL(created);
  }, [bytes, media_type]);
  return <img src={url} alt="" className="size-9 object-cover" />;
}
