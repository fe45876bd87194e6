import { FileText, Link, LoaderCircle, MessageSquare, X } from 'lucide-react';
import { memo, type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { plural } from '#shared/base/text';
import type { DraftFile } from '#shared/chat/draft';
import { estimateTokens } from '#shared/context/tokens';
import { attachAddress, isImage, useReading } from '../../../state/attach';
import { type DraftOwner, setDraft, useDrafts } from '../../../state/drafts';
import { showInspect } from '../../../state/layout';
import { Button, IconButton } from '../../../ui/Button';

interface AttachedFilesProps {
  owner: DraftOwner;
  files: DraftFile[];
  onRemoved(): void;
}

export function AttachedFiles({ owner, files, onRemoved }: AttachedFilesProps): ReactElement | null {
  const reading = useReading().filter(({ key }) => key === owner.key);
  const address = useDrafts((drafts) => lastAddressIn(drafts[owner.key]?.text ?? ''));
  const isOffered =
    address &&
    !files.some(({ url }) => url === address) &&
    !reading.some(({ file }) => file.name === address);
  if (files.length + reading.length === 0 && !isOffered) return null;

  function remove(position: number): void {
    setDraft(owner, { files: files.toSpliced(position, 1) });
    onRemoved();
  }

  return (
    <ul aria-label="Attachments" className="flex max-h-32 flex-wrap gap-2 overflow-y-auto px-3 pt-3">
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
    <li className="flex max-w-56 items-center gap-2 rounded-xl border p-1 text-xs">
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
