import { Paperclip, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { excerptsIn } from '#shared/chat/excerpts';
import type { ShownMessage } from '#shared/chat-view';
import { IconButton } from '../../ui/Button';
import { PromptPassages } from '../ask/Citations';
import { RemoteImage } from '../markdown/RemoteImage';

interface MessageFilesProps {
  chat: string;
  message: ShownMessage;
  /** For an editor. Positions count the images, and then the attachments. */
  without?: number[];
  onRemove?(position: number): void;
}

export function MessageFiles({
  chat,
  message,
  without = [],
  onRemove,
}: MessageFilesProps): ReactElement | null {
  const base = `picture://chats/${chat}`;
  const { images = [], attachments: all = [] } = message;
  // An editor lists passages like files, so that each can be taken off.
  const passages = onRemove ? [] : excerptsIn(message);
  const attachments = onRemove ? all : all.filter(({ excerpt }) => !excerpt);
  if (images.length + all.length === without.length) return null;
  const drawn = [
    ...images.map(({ data, is_url }, position) => {
      const src = `${base}/${encodeURIComponent(message.id)}/${position}`;
      return is_url ? <RemoteImage key={src} url={data} /> : <Picture key={src} name="Image" src={src} />;
    }),
    ...attachments.map(({ name, file, media_type }, position) => {
      const key = `${position} ${name}`;
      const isPicture = file && media_type.startsWith('image/');
      return isPicture ? (
        <Picture key={key} name={name} src={`${base}/${file}`} />
      ) : (
        <Chip key={key} name={name} />
      );
    }),
  ];
  const removable = (file: ReactElement, position: number): ReactElement => (
    <div key={file.key} className="flex max-w-full items-start">
      {file}
      <IconButton
        icon={X}
        label={`Remove ${attachments[position - images.length]?.name ?? 'image'}`}
        onClick={() => onRemove?.(position)}
      />
    </div>
  );
  return (
    <div className="flex max-w-full flex-wrap gap-2">
      {(onRemove ? drawn.map(removable) : drawn).filter((_, position) => !without.includes(position))}
      {passages.length > 0 && <PromptPassages files={passages} />}
    </div>
  );
}

/** Its height is fixed, so nothing moves when it loads. */
function Picture({ name, src }: { name: string; src: string }): ReactElement {
  const [isBroken, setBroken] = useState(false);
  if (isBroken) return <Chip name={name} />;
  return (
    <img
      src={src}
      alt={name}
      className="h-40 max-w-full rounded-xl border object-contain"
      onError={() => setBroken(true)}
    />
  );
}

function Chip({ name }: { name: string }): ReactElement {
  return (
    <span className="flex h-fit max-w-72 items-center gap-1.5 rounded-lg border px-2.5 py-1 text-xs text-muted">
      <Paperclip size={13} />
      <span className="truncate">{name}</span>
    </span>
  );
}
