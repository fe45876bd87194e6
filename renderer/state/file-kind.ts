import type { DocumentKind } from '#shared/ipc/composer';

export type FileKind = DocumentKind | 'image';

const SNIFFED_BYTES = 4096;
/** In `latin1`. Content decides before the name does, because names are often wrong or missing. */
const IMAGE_START = /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|.{4}ftyp(avif|hei[cx]|mif1))/s;
const UTF_16_START = /^(\xff\xfe|\xfe\xff)/;

/** Undefined for what cannot be attached, such as a folder, an archive or a program. */
export async function kindOf(file: File): Promise<FileKind | undefined> {
  const bytes = await file
    .slice(0, SNIFFED_BYTES)
    .arrayBuffer()
    .catch(() => undefined);
  if (!bytes) return undefined;
  const start = String.fromCharCode(...new Uint8Array(bytes));
  if (start.startsWith('%PDF-')) return 'pdf';
  if (IMAGE_START.test(start)) return 'image';
  if (/\.pdf$/i.test(file.name)) return 'pdf';
  if (/\.docx$/i.test(file.name)) return 'word';
  if (file.type.startsWith('image/') && file.type !== 'image/svg+xml') return 'image';
  return UTF_16_START.test(start) || !start.includes('\0') ? 'text' : undefined;
}
