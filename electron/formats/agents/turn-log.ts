import type { Loose } from '#shared/base/json';
import type { Keep } from '#shared/chat/actions';
import { isCommand, type Session, type SessionLog, saysPrivate, type Utterance } from './session';
import { Work } from './work';

/** What most agents' logs need: turns that follow one another, and branch where the person went back. */
export abstract class TurnLog implements SessionLog {
  protected readonly found: Session = { said: [] };
  protected readonly work: Work;
  /** The last thing said on the branch that is being read. */
  private tip: Utterance | null = null;
  /** By the id of a line, what had last been said at it. */
  private readonly tips = new Map<string, Utterance | null>();
  /** Those before which no prompt but a command was typed. */
  private readonly opening = new Set<Utterance | null>([null]);

  constructor(
    protected readonly path: string,
    keep?: Keep,
  ) {
    this.work = new Work(keep, () => this.tip ?? undefined, true);
  }

  abstract add(record: Loose): boolean;

  session(): Session {
    return this.found;
  }

  /** Returns whether there was anything to say. */
  protected say(
    role: Utterance['role'],
    text = '',
    more: Pick<Utterance, 'id' | 'time' | 'model'> = {},
  ): boolean {
    if (!text.trim()) return false;
    const { found, tip } = this;
    const utterance: Utterance = { ...more, role, text: text.replace(/^\s*\n/, '').trimEnd() };
    if (role === 'user') utterance.model = undefined;
    if (tip !== (found.said.at(-1) ?? null)) utterance.follows = tip;
    if (this.opening.has(tip)) {
      if (role === 'user' && saysPrivate(text.trim())) found.isPrivate = true;
      if (role !== 'user' || isCommand(text.trim())) this.opening.add(utterance);
    }
    found.said.push(utterance);
    this.tip = utterance;
    return true;
  }

  /**
   * Reads a line of a log in which each names the one before. Bulky lines can be left out of this, since one
   * that is unknown is taken to be where reading has got to.
   */
  protected linked(id: unknown, parent: unknown, read: () => void): true {
    if (parent === null) this.tip = null;
    else if (typeof parent === 'string') {
      if (!this.tips.has(parent)) this.tips.set(parent, this.tip);
      this.tip = this.tips.get(parent) ?? null;
    }
    read();
    if (typeof id === 'string') this.tips.set(id, this.tip);
    return true;
  }
}
