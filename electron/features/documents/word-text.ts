import mammoth from 'mammoth';
import { openOfficeFile } from './office-text';

/** The part of mammoth's document tree that matters here. */
interface Part {
  type: string;
  value?: string;
  checked?: boolean;
  numbering?: object | null;
  children?: Part[];
}

/** mammoth's own plain text drops notes, line breaks and the shape of tables, so this walks its tree. */
export async function wordText(bytes: Uint8Array): Promise<string> {
  const buffer = Buffer.from(bytes);
  await openOfficeFile(buffer);
  let text = '';
  await mammoth.convertToHtml(
    { buffer },
    {
      transformDocument(document: Part & { notes: { resolve(reference: Part): { body: Part[] } | null } }) {
        text = textOf(document, (reference) => document.notes.resolve(reference)?.body ?? []);
        return { ...document, children: [] };
      },
    },
  );
  return text.trim();
}

function textOf(part: Part, noteAt: (reference: Part) => Part[]): string {
  const textsOf = (parts: Part[] = []): string[] => parts.map((each) => textOf(each, noteAt));
  const inner = textsOf(part.type === 'noteReference' ? noteAt(part) : part.children);
  switch (part.type) {
    case 'tab':
      return '\t';
    case 'break':
      return '\n';
    case 'checkbox':
      return part.checked ? '[x]' : '[ ]';
    case 'noteReference':
      return ` [Note: ${inner.join('').trim()}]`;
    case 'paragraph':
      return `${part.numbering ? '- ' : ''}${inner.join('')}\n\n`;
    case 'tableCell':
      return inner.join('').trim().replace(/\n+/g, ' ');
    case 'tableRow':
      return `| ${inner.join(' | ')} |\n`;
    case 'table':
      return `${inner.join('')}\n`;
    default:
      return part.value ?? inner.join('');
  }
}
