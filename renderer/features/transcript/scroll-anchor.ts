const NEAR_END = 24;
const UPWARD_KEYS = ['ArrowUp', 'PageUp', 'Home', 'Enter', ' '];

/** Where the view is held while content loads and grows: the end, an offset, or nowhere. */
export type Anchor = 'end' | (() => number) | undefined;

/**
 * The one owner of the scroll position. The reader always wins: anything they do lets go of the anchor, and
 * scrolling to the end takes hold of that. Growing content never changes it.
 */
export class ScrollAnchor {
  anchor: Anchor;
  /** An offset that can be brought to the top of the view, however little lies below it. */
  room?: () => number;
  private top = 0;
  private sizes = '';

  constructor(
    private readonly scroller: HTMLElement,
    private readonly content: HTMLElement,
    private readonly onMove: (isAtEnd: boolean) => void,
  ) {}

  hold(anchor: Anchor): void {
    this.anchor = anchor;
    this.settle();
  }

  /** Puts the view back on its anchor. */
  settle(): void {
    const { scroller, content, anchor, room } = this;
    content.style.minHeight = room ? `${room() + scroller.clientHeight}px` : '';
    if (anchor) scroller.scrollTo({ top: anchor === 'end' ? scroller.scrollHeight : anchor() });
    this.top = scroller.scrollTop;
    this.sizes = this.measure();
    this.onMove(anchor === 'end' || this.isAtEnd());
  }

  /** Makes up for growth above the view, which is not the reader's doing. */
  shift(by: number): void {
    this.scroller.scrollBy({ top: by });
    this.top += by;
  }

  listen(signal: AbortSignal): void {
    const { scroller } = this;
    // Not passive: the anchor has to be gone before the wheel moves anything.
    const options = { signal, passive: false };
    const letGo = (evenOfEnd: boolean): void => {
      if (this.anchor && (this.anchor !== 'end' || evenOfEnd)) this.hold(undefined);
    };
    scroller.addEventListener('wheel', ({ deltaY }) => letGo(deltaY < 0 && scroller.scrollTop > 0), options);
    scroller.addEventListener('keydown', ({ key }) => letGo(UPWARD_KEYS.includes(key)), options);
    // Whether it drags the scrollbar, selects text or opens a fold, what is pressed must stay put.
    scroller.addEventListener('pointerdown', () => letGo(true), options);
    scroller.addEventListener('scroll', () => this.onScroll(), options);
    const observer = new ResizeObserver(() => this.settle());
    for (const element of [scroller, ...this.content.children]) observer.observe(element);
    // The place that an anchor names may be drawn without any change of size.
    const drawing = new MutationObserver(() => typeof this.anchor === 'function' && this.settle());
    drawing.observe(this.content, { childList: true, subtree: true });
    signal.addEventListener('abort', () => {
      observer.disconnect();
      drawing.disconnect();
    });
  }

  private onScroll(): void {
    const moved = this.scroller.scrollTop - this.top;
    if (Math.abs(moved) < 1) return;
    // A move that comes with a change of size is the list's own correction. Others, such as a screen
    // reader's, are the reader's even without a key or a wheel.
    const isCorrection = this.sizes !== this.measure();
    if (this.anchor && isCorrection) this.settle();
    else this.hold(moved > 0 && this.isAtEnd() ? 'end' : undefined);
  }

  private measure(): string {
    return `${this.content.firstElementChild?.clientHeight} ${this.scroller.clientHeight}`;
  }

  private isAtEnd(): boolean {
    const { scrollHeight, scrollTop, clientHeight } = this.scroller;
    return scrollHeight - scrollTop - clientHeight < NEAR_END;
  }
}
