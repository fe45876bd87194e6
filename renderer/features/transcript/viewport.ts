import type { VirtualizerHandle } from 'virtua';
import { positionIn } from '../../state/positions';
import { drawnMatch, drawnMessage, startOf, stretchAt, stretchesIn } from './drawn';
import type { Match } from './matches';
import type { ScrollPlace } from './places';
import { type Anchor, ScrollAnchor } from './scroll-anchor';

/** The space above the first message. */
export const MARGIN = 16;
/** A match this close to an edge counts as out of sight. */
const EDGE = 56;
/** The most of the view that a prompt takes while it is answered. */
const PROMPT_SHARE = 0.4;

const topOf = (drawn: Element | Range): number => drawn.getBoundingClientRect().top;

interface Parts {
  scroller: HTMLElement;
  content: HTMLElement;
  list: VirtualizerHandle;
  entries(): { id: string }[];
  onMove(isAtEnd: boolean): void;
}

/** Moves the transcript by messages and places in their text, whose offsets change as more is drawn. */
export class Viewport {
  readonly scroll: ScrollAnchor;
  /** The stretch at the top of the view, and how far down its message it was. */
  private mark?: { stretch: HTMLElement; message: HTMLElement; depth: number };
  /** The place that the view is on its way back to, as messages load and are drawn. */
  private restoring?: { place: ScrollPlace; anchor: Anchor };

  constructor(private readonly parts: Parts) {
    this.scroll = new ScrollAnchor(parts.scroller, parts.content, (isAtEnd) => {
      // A scroll is reported before a change of size in the same frame.
      this.steady();
      parts.onMove(isAtEnd);
    });
  }

  /** The position of the first message that is more than a sliver in view. */
  reading(): number {
    return this.parts.list.findItemIndex(this.parts.scroller.scrollTop + EDGE);
  }

  showEnd(): void {
    this.scroll.hold('end');
  }

  showMessage(id: string): void {
    this.holdAt(id, (top) => top - MARGIN);
  }

  /** Puts a prompt at the top, with room for its answer to grow beneath. */
  showAsked(id: string): void {
    const { list, scroller } = this.parts;
    const offset = (): number => {
      const position = this.positionOf(id);
      if (position < 0) return 0;
      const hidden = list.getItemSize(position) - scroller.clientHeight * PROMPT_SHARE;
      return list.getItemOffset(position) + Math.max(0, hidden);
    };
    this.scroll.room = offset;
    this.scroll.hold(offset);
  }

  showPlace(place: ScrollPlace): void {
    const { message, from, offset } = place;
    this.holdAt(message, (top) => {
      if (from === undefined) return top + offset;
      const stretch = stretchAt(drawnMessage(this.parts.scroller, message), 'content', from);
      if (!stretch) return top;
      return this.offsetOf(stretch) + (startOf(stretch) === from && !stretch.dataset.undrawn ? offset : 0);
    });
    this.restoring = { place, anchor: this.scroll.anchor };
    this.scroll.settle();
  }

  /** Moves only if the match is out of sight. */
  showMatch(match: Match, pattern: RegExp): void {
    const { scroller } = this.parts;
    this.holdAt(match.message, (top) => {
      const drawn = drawnMatch(scroller, match, pattern);
      if (!drawn) return top - EDGE;
      if (drawn instanceof Range) revealSideways(drawn);
      const offset = this.offsetOf(drawn);
      const depth = offset - scroller.scrollTop;
      const isInSight = depth >= EDGE && depth < scroller.clientHeight - EDGE;
      return isInSight ? scroller.scrollTop : offset - scroller.clientHeight / 3;
    });
  }

  /** Where the reader is. Nothing, if they are following the end. */
  place(): ScrollPlace | undefined {
    const { list, scroller, entries } = this.parts;
    this.mark = undefined;
    const position = list.findItemIndex(scroller.scrollTop);
    const id = entries()[position]?.id;
    if (!id || this.scroll.anchor === 'end') return undefined;
    if (this.restoring && this.restoring.anchor === this.scroll.anchor) return this.restoring.place;
    const message = drawnMessage(scroller, id);
    const edge = topOf(scroller);
    const stretch = stretchesIn(message, 'content').findLast((each) => topOf(each) <= edge);
    if (!message || !stretch)
      return { message: id, offset: scroller.scrollTop - MARGIN - list.getItemOffset(position) };
    this.mark = { stretch, message, depth: topOf(stretch) - topOf(message) };
    return { message: id, from: startOf(stretch), offset: edge - topOf(stretch) };
  }

  /** The list makes up for messages that grow above the view, but not for growth inside the top one. */
  steady(): void {
    const { mark, scroll } = this;
    if (!mark?.stretch.isConnected || scroll.anchor) return;
    const grown = topOf(mark.stretch) - topOf(mark.message) - mark.depth;
    mark.depth += grown;
    if (Math.abs(grown) >= 1) scroll.shift(grown);
  }

  private holdAt(id: string, offset: (messageTop: number) => number): void {
    const anchor = (): number => {
      const position = this.positionOf(id);
      const { list, scroller } = this.parts;
      return position < 0 ? scroller.scrollTop : offset(MARGIN + list.getItemOffset(position));
    };
    this.scroll.hold(this.positionOf(id) < 0 ? 'end' : anchor);
  }

  private positionOf(id: string): number {
    return positionIn(this.parts.entries(), id);
  }

  private offsetOf(drawn: Element | Range): number {
    return this.parts.scroller.scrollTop + topOf(drawn) - topOf(this.parts.scroller);
  }
}

function revealSideways(range: Range): void {
  const box = range.startContainer.parentElement?.closest('.overflow-x-auto');
  if (!box) return;
  const { left, right } = range.getBoundingClientRect();
  const edges = box.getBoundingClientRect();
  if (left < edges.left || right > edges.right) box.scrollBy({ left: left - edges.left - EDGE });
}
