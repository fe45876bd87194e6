// A Word document with real headings, lists, tables and links, so that it can be edited and restyled.

import {
  Document,
  ExternalHyperlink,
  ImageRun,
  type INumberingOptions,
  type IParagraphOptions,
  type IRunOptions,
  Packer,
  Paragraph,
  type ParagraphChild,
  Table,
  TableCell,
  TableRow,
  TextRun,
  WidthType,
} from 'docx';
import { attempt, range } from 'es-toolkit';
import type { Element, ElementContent } from 'hast';
import { imageSize } from 'image-size';
import type { Message } from '#shared/chat/schema';
import { formulaIn } from '#shared/markdown/maths';
import { markdownTree } from '#shared/markdown/tree';
import { LONGEST_PARSED } from './html-markdown';
import { titled } from './names';
import { byline, filesOf, isPicture, type MessageFile, messagesOf, SPEAKERS } from './parts';
import { singleFile } from './writer';

type Block = Paragraph | Table;
/** Where a block stands: in a quotation, or in a list's item. */
type Setting = Pick<IParagraphOptions, 'style' | 'indent' | 'numbering'> & { depth: number };

const MONOSPACE = 'Consolas';
/** In twentieths of a point. */
const INDENT = 360;
const TEXT_WIDTH = 9000;
const PICTURE_PIXELS = { width: 600, height: 800 };
const DEEPEST_LEVEL = 8;

const MARKS: Record<string, IRunOptions> = {
  strong: { bold: true },
  em: { italics: true },
  del: { strike: true },
  sup: { superScript: true },
  code: { font: MONOSPACE },
};
const BLOCKS = /^(p|h[1-6]|pre|blockquote|[ou]l|table|hr)$/;

const STYLES = {
  default: { document: { run: { font: 'Calibri', size: 22 }, paragraph: { spacing: { after: 120 } } } },
  paragraphStyles: [
    {
      id: 'Code',
      name: 'Code',
      run: { font: MONOSPACE, size: 19 },
      paragraph: { shading: { fill: 'F3F3F3' } },
    },
    { id: 'Quote', name: 'Quote', run: { color: '555555' } },
  ],
};

export const word = singleFile(titled('docx'), (chat, read) => {
  const body = new Body();
  const children = [
    new Paragraph({ heading: 'Title', children: runsOf(chat.title) }),
    new Paragraph({ style: 'Quote', children: runsOf(byline(chat)) }),
    ...messagesOf(chat).flatMap((message) => [
      new Paragraph({ heading: 'Heading1', text: SPEAKERS[message.role], spacing: { before: 280 } }),
      ...body.textOf(message),
      ...filesOf(message, read).map(fileOf),
    ]),
  ];
  return Packer.toBuffer(
    new Document({
      title: legal(chat.title),
      creator: 'Backscroll',
      lastModifiedBy: 'Backscroll',
      styles: STYLES,
      numbering: { config: body.lists },
      sections: [{ children }],
    }),
  );
});

/** Word refuses a whole file for one control character, such as a terminal's colours leave. */
const legal = (text: string): string => text.toWellFormed().replace(/[^\P{Cc}\t\n]|[\ufffe\uffff]/gu, '');

function runsOf(text: string, marks: IRunOptions = {}): TextRun[] {
  return legal(text)
    .split('\n')
    .map((line, number) => new TextRun({ ...marks, text: line, break: number > 0 ? 1 : 0 }));
}

function fileOf(file: MessageFile): Paragraph {
  const { name, bytes } = file;
  const [, size] = attempt(() => (bytes && isPicture(file) ? imageSize(bytes) : undefined));
  const type = (['png', 'jpg', 'gif'] as const).find((each) => each === size?.type);
  if (!bytes || !size || !type)
    return new Paragraph({ style: 'Quote', children: runsOf(`Attached: ${name}`) });
  const scale = Math.min(1, PICTURE_PIXELS.width / size.width, PICTURE_PIXELS.height / size.height);
  const transformation = { width: size.width * scale, height: size.height * scale };
  const altText = { name: legal(name), description: legal(name) };
  return new Paragraph({ children: [new ImageRun({ type, data: bytes, transformation, altText })] });
}

const elementsIn = ({ children }: Element): Element[] => children.filter((child) => child.type === 'element');

const plainText = (node: ElementContent): string =>
  node.type === 'element' ? node.children.map(plainText).join('') : node.type === 'text' ? node.value : '';

function inline(node: ElementContent, marks: IRunOptions = {}): ParagraphChild[] {
  // A line that was meant to break has a `br`.
  if (node.type !== 'element') return runsOf(plainText(node).replaceAll('\n', ''), marks);
  const { tagName, properties, children } = node;
  const formula = formulaIn(node);
  if (formula) return runsOf(formula.tex, { ...marks, font: MONOSPACE });
  if (tagName === 'br') return [new TextRun({ break: 1 })];
  if (tagName === 'input') return runsOf(properties.checked ? '☑' : '☐');
  const link = String(properties.href ?? properties.src);
  const isLink = /^(https?|mailto):/i.test(link) && !marks.style;
  const inner = { ...marks, ...MARKS[tagName], ...(isLink && { style: 'Hyperlink' }) };
  const runs =
    tagName === 'img'
      ? runsOf(String(properties.alt || 'Image'), inner)
      : children.flatMap((each) => inline(each, inner));
  return isLink ? [new ExternalHyperlink({ link, children: runs })] : runs;
}

/** Turns Markdown into blocks, and collects the lists that the document has to declare. */
class Body {
  readonly lists: INumberingOptions['config'][number][] = [];

  textOf({ role, content }: Message): Block[] {
    if (role !== 'assistant' || content.length > LONGEST_PARSED)
      return content ? [new Paragraph({ children: runsOf(content) })] : [];
    return this.blocks(markdownTree(content).children as ElementContent[], { depth: 0 });
  }

  /** Text between blocks, as in a tight list's item, is a paragraph. Only the first carries the item's mark. */
  private blocks(nodes: ElementContent[], { numbering, ...setting }: Setting): Block[] {
    const groups: Element[] = [];
    let loose: Element | undefined;
    for (const node of nodes) {
      if (node.type === 'element' && BLOCKS.test(node.tagName)) {
        groups.push(node);
        loose = undefined;
      } else if (loose) loose.children.push(node);
      else if (node.type === 'element' || plainText(node).trim()) {
        loose = { type: 'element', tagName: 'p', properties: {}, children: [node] };
        groups.push(loose);
      }
    }
    return groups.flatMap((node, at) =>
      this.block(node, at === 0 && numbering ? { ...setting, numbering, indent: undefined } : setting),
    );
  }

  private block(node: Element, setting: Setting): Block[] {
    const { tagName, children } = node;
    const { depth, ...look } = setting;
    const indent = { left: INDENT * (depth + 1) };
    if (tagName === 'hr') return [new Paragraph({ thematicBreak: true })];
    if (tagName === 'table') return [tableOf(node), new Paragraph({})];
    if (tagName === 'blockquote')
      return this.blocks(children, { ...setting, depth: depth + 1, style: 'Quote', indent });
    if (tagName === 'pre')
      return [
        new Paragraph({ ...look, style: 'Code', children: runsOf(plainText(node).replace(/\n$/, '')) }),
      ];
    if (tagName === 'ul' || tagName === 'ol') {
      const numbering = { reference: this.declare(node), level: Math.min(depth, DEEPEST_LEVEL) };
      const inItem = { style: look.style, depth: depth + 1, indent, numbering };
      return elementsIn(node).flatMap((item) => this.blocks(item.children, inItem));
    }
    // The speakers' names are the first level.
    const style = tagName === 'p' ? look.style : `Heading${Math.min(6, Number(tagName[1]) + 1)}`;
    return [new Paragraph({ ...look, style, children: children.flatMap((child) => inline(child)) })];
  }

  /** Each numbered list counts for itself. */
  private declare({ tagName, properties }: Element): string {
    const isNumbered = tagName === 'ol';
    const reference = isNumbered ? `numbers-${this.lists.length}` : 'bullets';
    if (this.lists.some((list) => list.reference === reference)) return reference;
    const levels = range(DEEPEST_LEVEL + 1).map((level) => ({
      level,
      format: isNumbered ? ('decimal' as const) : ('bullet' as const),
      text: isNumbered ? `%${level + 1}.` : '•',
      start: Number(properties.start ?? 1),
      style: { paragraph: { indent: { left: INDENT * (level + 1), hanging: INDENT } } },
    }));
    this.lists.push({ reference, levels });
    return reference;
  }
}

function tableOf(table: Element): Table {
  const rows = elementsIn(table).flatMap(elementsIn).map(elementsIn);
  const columns = rows[0]?.length ?? 1;
  const cellOf = ({ tagName, children }: Element): TableCell => {
    const runs = children.flatMap((child) => inline(child, tagName === 'th' ? { bold: true } : {}));
    return new TableCell({ children: [new Paragraph({ children: runs, spacing: { after: 0 } })] });
  };
  return new Table({
    width: { size: TEXT_WIDTH, type: WidthType.DXA },
    columnWidths: range(columns).map(() => Math.floor(TEXT_WIDTH / columns)),
    margins: { top: 40, bottom: 40, left: 100, right: 100 },
    rows: rows.map(
      (cells, at) => new TableRow({ tableHeader: at === 0 || undefined, children: cells.map(cellOf) }),
    ),
  });
}
