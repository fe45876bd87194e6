import { debounce, union } from 'es-toolkit';
import { z } from 'zod';
import type { News } from '#shared/ipc/organise';
import type { Home } from '../../../system/home';
import { broadcast } from '../desktop/ipc';
import { openStore } from '../desktop/settings-store';

/** A reply that is being watched is marked read well within this, and so costs no write. */
const SAVE_DELAY_MS = 1000;
const MOST_UNREAD = 500;

const saved = z.object({
  unread: z.array(z.string()).catch([]),
  capped: z.number().catch(0),
  /** Restored from the Trash while a cap was set, which would otherwise send them straight back. */
  spared: z.array(z.string()).catch([]),
});
type Saved = z.infer<typeof saved>;

/** What the user has yet to see. It outlives the window, since replies and the cap go on without one. */
export class NewsStore {
  private current: Saved;
  private readonly save: ReturnType<typeof debounce>;

  constructor(home: Home) {
    const store = openStore<Saved>(home, 'news');
    this.current = saved.parse(store.store);
    this.save = debounce(() => {
      if (JSON.stringify(saved.parse(store.store)) !== JSON.stringify(this.current))
        store.store = this.current;
    }, SAVE_DELAY_MS);
    process.once('exit', () => this.save.flush());
  }

  get news(): News {
    return { unread: this.current.unread, capped: this.current.capped };
  }

  get spared(): string[] {
    return this.current.spared;
  }

  markUnread(id: string): void {
    this.change({ unread: union(this.current.unread, [id]).slice(-MOST_UNREAD) });
  }

  markRead(id: string): void {
    this.change({ unread: this.current.unread.filter((each) => each !== id) });
  }

  change(changes: Partial<Saved>): void {
    this.current = { ...this.current, ...changes };
    this.save();
    broadcast('news.changed', this.news);
  }
}
