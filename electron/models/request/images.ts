import type { FilePart, TextPart } from 'ai';
import { imageTypeOf } from '#shared/attachment-limits';
import type { Message } from '#shared/chat/schema';

/** Its base64 form stays under the 10 MB that the strictest provider takes. */
const LARGEST_BYTES = 7_000_000;

export interface ImageAccess {
  read(file: string): Promise<Uint8Array>;
  /** Whether the model takes images of this type. */
  accepts(mediaType: string): boolean;
  /** The model refused a request with images, so only those of the latest prompt go. */
  omitsEarlier?: boolean;
  /** Told of each image of the user's that the model does not get for either reason. */
  onOmitted?(): void;
}

/** An image that cannot be sent, and why. */
export interface Unsent {
  type: 'unsent';
  name: string;
  reason: string;
}

export function isStoredImage({ file, media_type }: { file?: string; media_type: string }): boolean {
  return file !== undefined && media_type.startsWith('image/');
}

export function hasEarlierImages(messages: Message[]): boolean {
  return messages
    .slice(
      0,
      messages.findLastIndex(({ role }) => role === 'user'),
    )
    .some(
      ({ role, images, attachments }) =>
        role !== 'assistant' && (images?.length || attachments?.some(isStoredImage)),
    );
}

export async function imagesOf(
  message: Message,
  access: ImageAccess,
  isEarlier: boolean,
): Promise<(FilePart | TextPart | Unsent)[]> {
  const partOf = (name: string, bytes?: Uint8Array): FilePart | Unsent => {
    const unsent = (reason: string): Unsent => ({ type: 'unsent', name, reason });
    if (!bytes) return unsent('its file is missing');
    // A file's stated type is often wrong, and providers refuse the whole request for it.
    const type = imageTypeOf(bytes);
    const mediaType = `image/${type}`;
    if (!type) return unsent('it is not a PNG, JPEG, GIF or WebP image');
    if (bytes.length > LARGEST_BYTES) return unsent('it is larger than 7 MB');
    if (message.role !== 'assistant') {
      if (access.accepts(mediaType) && !(isEarlier && access.omitsEarlier))
        return { type: 'file', data: bytes, mediaType };
      access.onOmitted?.();
    }
    return unsent('this model cannot see it');
  };
  const inline = (message.images ?? []).map(({ data, is_url }) =>
    // A link stays text: the SDK would otherwise download it from here.
    is_url && !data.startsWith('data:')
      ? { type: 'text' as const, text: `[Image: ${data}]` }
      : partOf('An image', Buffer.from(data.replace(/^data:[^,]*,/, ''), 'base64')),
  );
  const stored = (message.attachments ?? [])
    .filter(isStoredImage)
    .map(async ({ name, file = '' }) => partOf(name, await access.read(file).catch(() => undefined)));
  return [...inline, ...(await Promise.all(stored))];
}
