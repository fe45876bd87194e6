import { expect, test } from 'vitest';
import { zipOf } from '../../formats/test-support';
import { documentText } from './document-text';
import { officeFileOf, paragraph, pdfOf, wordOf } from './test-support';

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

test('a spreadsheet keeps its columns, dates and percentages, and not its hidden sheets', async () => {
  const book = await officeFileOf(
    '<x:workbook><x:sheet name="Rent" r:id="b"/><x:sheet name="Pay" state="hidden" r:id="b"/></x:workbook>',
    {
      sharedStrings: '<sst><si><r><t>A|</t></r><r><t>B &amp; C</t></r><rPh><t>x</t></rPh></si></sst>',
      styles: `<s><numFmt numFmtId="164" formatCode="[Red]0 &quot;days&quot;"/><cellXfs>${[0, 14, 10, 164, 46].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></s>`,
      b: `<w><row><c t="s"><v>0</v></c><c r="C1" t="inlineStr"><is><t>Due</t></is></c><c t="b"><v>1</v></c></row><row><c s="1"/></row>
        <row>${['0.30000000000000004', 46095, 0.125, 3, 1.5].map((value, style) => `<c s="${style}"><v>${value}</v></c>`).join('')}<c><f>A3*2</f></c></row></w>`,
    },
  );
  expect(await documentText('sheets', book)).toBe(
    '## Rent\n\n| A\\|B & C |  | Due | TRUE |\n| 0.3 | 2026-03-14 | 12.5% | 3 | 36:00:00 | =A3*2 |',
  );
});

test('slides come in the order of the show, with their tables', async () => {
  const words = (text) => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`;
  const show = await officeFileOf(
    '<p:presentation><p:sldIdLst><p:sldId id="1" r:id="b"/><p:sldId id="2" r:id="a"/></p:sldIdLst></p:presentation>',
    {
      a: `<p:sld><a:tr><a:tc>${words('Oak')}</a:tc><a:tc>${words(4)}</a:tc></a:tr></p:sld>`,
      b: `<p:sld><p:sp>${words('Wood')}${words('Prices')}</p:sp></p:sld>`,
    },
  );
  expect(await documentText('slides', show)).toBe('## Slide 1\n\nWood\nPrices\n\n## Slide 2\n\n| Oak | 4 |');
});

test('a web page is what it says, without what is around that', async () => {
  const page =
    '<p>Menu</p><main><h1>Glue</h1><script>a()</script><img src="data:,a"><p>Caf&eacute; &lt;b></p></main>';
  expect(await documentText('page', Buffer.from(page))).toBe('# Glue\n\nCafé <b>');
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
  ['sheets', wordOf(paragraph('a')), 'not an Excel'],
  ['slides', Buffer.from('plain words'), 'not a PowerPoint'],
  ['text', Buffer.from('caf\xe9 au lait', 'latin1'), 'Save it as UTF-8'],
  ['text', Buffer.from(' \n'), 'no text'],
  ['text', Buffer.alloc(2_000_001, 'a'), 'more than 2,000,000 characters'],
])('refusal %#: %s', async (kind, bytes, reason) => {
  await expect(documentText(kind, await bytes)).rejects.toThrow(reason);
});
