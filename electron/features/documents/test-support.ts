import { zipOf } from '../../formats/test-support';

/** A PDF with one page for each list of lines. */
export function pdfOf(...pages: string[][]): Buffer {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, n) => `${4 + 2 * n} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    ...pages.flatMap((lines, n) => {
      const drawing = `BT /F1 12 Tf 14 TL 72 720 Td ${lines.map((line) => `(${line}) '`).join(' ')} ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${5 + 2 * n} 0 R /Resources << /Font << /F1 3 0 R >> >> >>`,
        `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
      ];
    }),
  ];
  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, n) => {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${n + 1} 0 obj\n${object}\nendobj\n`;
  });
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF`;
  return Buffer.from(body + table + trailer, 'latin1');
}

export const paragraph = (text: string): string => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

export const wordOf = (body: string): Promise<Buffer> =>
  zipOf({
    'word/document.xml': `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  });

/** A main part, and others that it names, each by an id that is also its kind. */
export function officeFileOf(main, parts) {
  const links = (targets) =>
    `<Relationships>${Object.entries(targets)
      .map(([id, target]) => `<Relationship Id="${id}" Type="kinds/${id}" Target="${target}"/>`)
      .join('')}</Relationships>`;
  const names = Object.keys(parts);
  return zipOf({
    '_rels/.rels': links({ officeDocument: '/in/main.xml' }),
    'in/main.xml': main,
    'in/_rels/main.xml.rels': links(Object.fromEntries(names.map((name) => [name, `parts/${name}.xml`]))),
    ...Object.fromEntries(names.map((name) => [`in/parts/${name}.xml`, parts[name]])),
  });
}
