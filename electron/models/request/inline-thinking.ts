// Some servers leave a model's reasoning in its reply, between tags. Only a block that opens the reply counts:
// anywhere else, the model is writing about the tags.

type Field = 'content' | 'reasoning';

const OPENINGS = ['<think>', '<thinking>', '<thought>'];

/** Sorts a reply's text into reasoning and content as it arrives. */
export class ThinkingSplitter {
  private stage: 'start' | 'inside' | 'after' | 'content' = 'start';
  private closing = '';
  /** What may yet turn out to be a tag. */
  private held = '';

  constructor(private readonly emit: (field: Field, text: string) => void) {}

  push(text: string): void {
    this.held += text;
    if (this.stage === 'start') {
      const start = this.held.trimStart();
      const opening = OPENINGS.find((tag) => start.startsWith(tag));
      if (opening) {
        this.closing = opening.replace('<', '</');
        this.held = start.slice(opening.length);
        this.stage = 'inside';
      } else if (!OPENINGS.some((tag) => tag.startsWith(start))) this.stage = 'content';
    }
    if (this.stage === 'inside') {
      const end = this.held.indexOf(this.closing);
      if (end < 0) {
        const tag = this.held.lastIndexOf('<');
        this.release(tag >= 0 && this.closing.startsWith(this.held.slice(tag)) ? tag : undefined);
        return;
      }
      this.release(end);
      this.held = this.held.slice(this.closing.length);
      this.stage = 'after';
    }
    if (this.stage === 'after') {
      this.held = this.held.trimStart();
      if (this.held) this.stage = 'content';
    }
    if (this.stage === 'content') this.release();
  }

  /** Passes on what was held back. Call it when the reply ends. */
  release(length = this.held.length): void {
    if (length > 0) this.emit(this.stage === 'inside' ? 'reasoning' : 'content', this.held.slice(0, length));
    this.held = this.held.slice(length);
  }
}

/** For a whole reply. Here the opening tag may be missing, as some chat templates put it in the prompt. */
export function splitThinking(text: string): Record<Field, string> {
  const end = text.search(/^<\/think>$/m);
  const isUnopened = end >= 0 && !/<think|```|~~~/.test(text.slice(0, end));
  const fields = { content: '', reasoning: '' };
  const splitter = new ThinkingSplitter((field, part) => {
    fields[field] += part;
  });
  splitter.push(isUnopened ? `<think>${text}` : text);
  splitter.release();
  return fields;
}
