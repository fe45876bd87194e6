import { MAX_DOCUMENT_CHARACTERS } from '#shared/attachment-limits';
import type { DocumentKind } from '#shared/ipc/composer';
import { decodeText } from '../../system/files';

const READERS: Record<DocumentKind, { read(bytes: Uint8Array): Promise<string>; unreadable: string }> = {
  pdf: { read: pdfText, unreadable: 'It is damaged, or is not a PDF.' },
  word: {
    read: async (bytes) => (await import('./word-text')).wordText(bytes),
    unreadable: 'It is damaged, has a password, or is not a Word document.',
  },
  text: {
    read: async (bytes) => decodeText(bytes, { fatal: true }).replace(/\r\n?/g, '\n'),
    unreadable: 'Its text encoding is unknown. Save it as UTF-8.',
  },
};

/** What a model reads in place of a document. Nothing is cut: one that is too long is refused. */
export async function documentText(kind: DocumentKind, bytes: Uint8Array): Promise<string> {
  const { read, unreadable } = READERS[kind];
  const text = await read(bytes).catch((cause) => {
    throw cause instanceof Refusal ? cause : new Refusal(unreadable, { cause });
  });
  checkLength(text.length);
  if (text.trim()) return text;
  throw new Refusal(
    `It holds no text.${kind === 'pdf' ? ' If it is a scan, attach its pages as images.' : ''}`,
  );
}

function checkLength(characters: number): void {
  if (characters > MAX_DOCUMENT_CHARACTERS)
    throw new Refusal(`It holds more than ${MAX_DOCUMENT_CHARACTERS.toLocaleString('en')} characters.`);
}

async function pdfText(bytes: Uint8Array): Promise<string> {
  const { getDocumentProxy } = await import('unpdf');
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error) => {
    throw error.name === 'PasswordException' ? new Refusal('It is locked with a password.') : error;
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

/** A document that we understand and will not take. Its message says why, to follow the file's name. */
export class Refusal extends Error {}
