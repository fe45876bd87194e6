import { expect, test } from 'vitest';
import { zipOf } from '../../formats/test-support';
import { documentText } from './document-text';
import { paragraph, pdfOf, wordOf } from './test-support';

test('a PDF keeps its lines and pages', async () => {
  expect(await documentText('pdf', pdfOf(['Rent is due', 'on Monday'], ['Page two']))).toBe(
    'Rent is due\non Monday\n\nPage two',
  );
});

test('a Word document keeps its paragraphs, and its tables their rows', async () => {
  const row = (...cells) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr>`;
  const word = await wordOf(
    `${paragraph('Prix &amp; 数据 &lt;b>')}<w:tbl>${row('Pear', '', '3')}${row('Fig', 'ripe', '4')}</w:tbl>${paragraph('End')}`,
  );
  expect(await documentText('word', word)).toBe(
    'Prix & 数据 <b>\n\n| Pear |  | 3 |\n| Fig | ripe | 4 |\n\nEnd',
  );
});

test('text reads the same however Notepad saved it', async () => {
  const saved = '\ufeffcafé\r\n  数据\r\n';
  for (const bytes of [
    Buffer.from(saved),
    Buffer.from(saved, 'utf16le'),
    Buffer.from(saved, 'utf16le').swap16(),
  ])
    expect(await documentText('text', bytes)).toBe('café\n  数据\n');
});

test.each([
  ['pdf', pdfOf([]), 'If it is a scan'],
  ['pdf', Buffer.from('%PDF-1.4 cut short'), 'damaged'],
  ['word', Buffer.from('plain words'), 'not a Word document'],
  ['word', zipOf({ 'a.txt': 'a' }), 'not a Word document'],
  ['word', wordOf(paragraph('a').repeat(1_000_000)), 'too long'],
  ['text', Buffer.from('caf\xe9 au lait', 'latin1'), 'Save it as UTF-8'],
  ['text', Buffer.from(' \n'), 'no text'],
  ['text', Buffer.alloc(2_000_001, 'a'), 'more than 2,000,000 characters'],
])('refusal %#: %s', async (kind, bytes, reason) => {
  await expect(documentText(kind, await bytes)).rejects.toThrow(reason);
});
