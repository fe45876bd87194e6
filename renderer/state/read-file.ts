import { MAX_FILE_BYTES, megabytes } from '#shared/attachment-limits';
import { coded } from '#shared/base/errors';
import type { DraftFile } from '#shared/chat/draft';
import type { DocumentKind } from '#shared/ipc/composer';
import { call } from './api';

const MEDIA_TYPES: Record<Exclude<FileKind, 'image'>, string> = {
  pdf: 'application/pdf',
  word: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
  sheets: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  slides: 'application/vnd.openxmlformats-officedocument.presentationml.presentation',
  text: 'text/plain',
};

/** A file as a model can take it. A failure's message says why, to follow the file's name. */
export async function readFile(file: File): Promise<DraftFile> {
  const kind = await kindOf(file);
  if (!kind) throw coded('notAttachable');
  if (file.size > MAX_FILE_BYTES[kind])
    throw coded('fileTooLarge', { limit: megabytes(MAX_FILE_BYTES[kind]) });
  if (kind === 'image') return readImage(file);
  const bytes = await bytesOf(file);
  const text = await call('document.text', { kind, bytes });
  return { name: file.name, media_type: MEDIA_TYPES[kind], bytes, text };
}

/** What is at a web address. A page becomes a Markdown file that says where it is from. */
export async function readAddress(url: string): Promise<DraftFile> {
  const { name, type, bytes } = await call('address.fetch', { url });
  const isPage = /^(text\/html|application\/xhtml)/.test(type);
  const file = isPage
    ? new File([`From ${url}\n\n`, await call('document.text', { kind: 'page', bytes })], `${name}.md`)
    : new File([bytes], name, { type });
  return { ...(await readFile(file)), url };
}

async function readImage(file: File): Promise<DraftFile> {
  const worker = new Worker(new URL('./image-worker.ts', import.meta.url), { type: 'module' });
  const image = await new Promise<Blob | null | undefined>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve(null);
    worker.postMessage(file);
  });
  worker.terminate();
  if (!image) throw coded('imageDamaged');
  const extension = image.type === 'image/png' ? '.png' : '.jpg';
  const name = image.type === file.type ? file.name : file.name.replace(/(\.\w+)?$/, extension);
  return { name, media_type: image.type, bytes: await bytesOf(image) };
}

const bytesOf = async (blob: Blob): Promise<Uint8Array<ArrayBuffer>> =>
  new Uint8Array(await blob.arrayBuffer());

export type FileKind = Exclude<DocumentKind, 'page'> | 'image';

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
  if (/\.xls[xm]$/i.test(file.name)) return 'sheets';
  if (/\.pptx$/i.test(file.name)) return 'slides';
  if (file.type.startsWith('image/') && file.type !== 'image/svg+xml') return 'image';
  return UTF_16_START.test(start) || !start.includes('\0') ? 'text' : undefined;
}
