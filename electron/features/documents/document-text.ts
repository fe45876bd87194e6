import { MAX_DOCUMENT_CHARACTERS } from '#shared/attachment-limits';
import { coded, errorCode } from '#shared/base/errors';
import type { DocumentKind } from '#shared/ipc/composer';
import { decodeText } from '../../system/files';

const READERS = {
  pdf: { read: pdfText, unreadable: 'documentNotPdf' },
  word: {
    read: async (bytes: Uint8Array) => (await import('./word-text')).wordText(bytes),
    unreadable: 'documentNotWord',
  },
  sheets: {
    read: async (bytes: Uint8Array) => (await import('./office-text')).sheetsText(bytes, checkLength),
    unreadable: 'documentNotSheets',
  },
  slides: {
    read: async (bytes: Uint8Array) => (await import('./office-text')).slidesText(bytes),
    unreadable: 'documentNotSlides',
  },
  page: { read: pageText, unreadable: 'documentEmpty' },
  text: {
    read: async (bytes: Uint8Array) => decodeText(bytes, { fatal: true }).replace(/\r\n?/g, '\n'),
    unreadable: 'documentNotText',
  },
} as const;

/** What a model reads in place of a document. Nothing is cut: one that is too long is refused. */
export async function documentText(kind: DocumentKind, bytes: Uint8Array): Promise<string> {
  const { read, unreadable } = READERS[kind];
  const text = await read(bytes).catch((cause) => {
    throw errorCode(cause)?.startsWith('document') ? cause : coded(unreadable, { cause });
  });
  checkLength(text.length);
  if (text.trim()) return text;
  throw coded(kind === 'pdf' ? 'documentIsScan' : 'documentEmpty');
}

function checkLength(characters: number): void {
  if (characters > MAX_DOCUMENT_CHARACTERS)
    throw coded('documentTooLong', { limit: MAX_DOCUMENT_CHARACTERS.toLocaleString('en') });
}

/** What a web page says, as Markdown, without what surrounds that. */
async function pageText(bytes: Uint8Array): Promise<string> {
  const { DomUtils, parseDocument } = await import('htmlparser2');
  const { markdownFrom } = await import('../../formats/reading/html');
  const page = parseDocument(decodeText(bytes));
  const named = (pattern: RegExp): ReturnType<typeof DomUtils.findAll> =>
    DomUtils.findAll(({ name }) => pattern.test(name), page.children);
  for (const element of named(/^(img|svg|noscript|template|select|footer)$/)) DomUtils.removeElement(element);
  return markdownFrom(DomUtils.getOuterHTML(named(/^main$/)[0] ?? page));
}

async function pdfText(bytes: Uint8Array): Promise<string> {
  const { getDocumentProxy } = await import('unpdf');
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error) => {
    throw error.name === 'PasswordException' ? coded('documentLocked') : error;
  });
  let text = '';
  for (let number = 1; number <= pdf.numPages; number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    for (const item of items) if ('str' in item) text += item.str + (item.hasEOL ? '\n' : '');
    text += '\n\n';
    checkLength(text.length);
  }
  return text.trim();
}
