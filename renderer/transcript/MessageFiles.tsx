import { Paperclip } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ShownMessage } from '#shared/chat/view';

export function MessageFiles({
  chat,
  message,
}: {
  chat: string;
  message: ShownMessage;
}): ReactElement | null {
  const base = `app://backscroll/image/${chat}`;
  const files = [
    ...(message.images ?? []).map(({ data, is_url }, position) => ({
      name: is_url ? data : 'Image',
      picture: is_url ? undefined : `${base}/${encodeURIComponent(message.id)}/${position}`,
    })),
    ...(message.attachments ?? []).map(({ name, file, media_type }) => ({
      name,
      picture: file && media_type.startsWith('image/') ? `${base}/${file}` : undefined,
    })),
  ].map((file, position) => ({ ...file, position }));
  if (files.length === 0) return null;
  return (
    <div className="flex max-w-full flex-wrap gap-2">
      {files.map(({ name, picture, position }) =>
        picture ? (
          <img
            key={position}
            src={picture}
            alt={name}
            className="h-40 max-w-full rounded-xl border object-contain"
          />
        ) : (
          <span
            key={position}
            className="flex h-fit max-w-72 items-center gap-1.5 rounded-lg border px-2.5 py-1 text-xs text-muted"
          >
            <Paperclip size={13} />
            <span className="truncate">{name}</span>
          </span>
        ),
      )}
    </div>
  );
}
