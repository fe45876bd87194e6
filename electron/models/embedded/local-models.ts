import { existsSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { throttle } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import type { LocalModel, LocalModelsStatus, Offer, Progress } from '#shared/models/local';
import { syncFolders } from '../../system/files';
import { rename, rm } from '../../system/held-files';
import { download, type Hub, sizeOf } from './download';
import type { Engine } from './engine';
import { fits, OFFERS, suggestedFor } from './offers';

const PROGRESS_MS = 200;

export interface Surroundings {
  engine: Engine;
  /** Where downloads go. */
  folder: string;
  hub: Hub;
  /** The computer's, in bytes. */
  memory: number;
  saved(): LocalModel[];
  save(models: LocalModel[]): void;
  onChange(status: LocalModelsStatus): void;
}

/** The models on this computer: the user's own files, which are used where they lie, and our downloads. */
export class LocalModels {
  readonly engine: Engine;
  readonly list: () => LocalModel[];
  private current?: { offer: Offer; progress: Progress; controller: AbortController };
  private readonly problems = new Map<string, string>();

  constructor(private readonly around: Surroundings) {
    this.engine = around.engine;
    this.list = around.saved;
  }

  status(): LocalModelsStatus {
    const { memory } = this.around;
    const installed = this.list().map((model) => ({
      ...model,
      isDownloaded: this.isDownloaded(model),
      isMissing: !existsSync(model.path),
    }));
    const offers = OFFERS.filter(
      (offer) => fits(offer, memory) && !installed.some(({ path }) => path === this.pathOf(offer)),
    ).map((offer) => ({
      ...offer,
      isSuggested: offer === suggestedFor(memory),
      bytesKept: sizeOf(this.partOf(offer)),
      progress: this.current?.offer === offer ? this.current.progress : undefined,
      problem: this.problems.get(offer.id),
    }));
    return { installed, offers };
  }

  /** Adding a file again keeps its name, so that its chats go on with it. */
  async addFile(path: string): Promise<LocalModel> {
    if (!existsSync(path)) throw coded('noModelFile', { path });
    return this.add(parse(path).name, path, await this.engine.inspect(path));
  }

  /** False if it was cancelled. */
  async download(id: string): Promise<boolean> {
    const offer = OFFERS.find((each) => each.id === id);
    if (!offer) throw coded('notDownloadable', { id });
    if (this.current) throw coded('downloadUnderWay', { id: this.current.offer.id });
    const [part, path] = [this.partOf(offer), this.pathOf(offer)];
    const controller = new AbortController();
    const current = { offer, controller, progress: { done: sizeOf(part), total: offer.bytes } };
    const announce = throttle(() => this.announce(), PROGRESS_MS);
    const onProgress = (progress: Progress): void => {
      current.progress = progress;
      announce();
    };
    this.current = current;
    this.problems.delete(id);
    announce();
    try {
      await download(offer, { hub: this.around.hub, path: part, signal: controller.signal, onProgress });
      const trainedWindow = await this.engine.inspect(part);
      await rename(part, path);
      await syncFolders([dirname(path)]);
      this.add(id, path, trainedWindow);
      return true;
    } catch (error) {
      if (controller.signal.aborted) return false;
      this.problems.set(id, errorMessage(error));
      throw error;
    } finally {
      announce.cancel();
      this.current = undefined;
      this.announce();
    }
  }

  cancel(): void {
    this.current?.controller.abort();
  }

  /** A model or an unfinished download. The user's own file is only taken off the list. */
  async remove(id: string): Promise<void> {
    const model = this.list().find((each) => each.id === id);
    const offer = OFFERS.find((each) => each.id === id);
    if (model) {
      await this.engine.release(model.path);
      if (this.isDownloaded(model)) await rm(model.path, { force: true });
      this.around.save(this.list().filter((each) => each.id !== id));
    } else if (offer && offer !== this.current?.offer) {
      await rm(this.partOf(offer), { force: true });
      this.problems.delete(id);
    }
    this.announce();
  }

  private add(name: string, path: string, trainedWindow: number): LocalModel {
    const models = this.list();
    const same = models.find((model) => model.path === path);
    // A file that has moved takes the place of its old entry.
    const others = models.filter((model) => model !== same && (model.id !== name || existsSync(model.path)));
    let id = same?.id ?? name;
    for (let copy = 2; others.some((model) => model.id === id); copy++) id = `${name} (${copy})`;
    const model = { id, path, bytes: sizeOf(path), trainedWindow };
    this.around.save([...others, model]);
    this.announce();
    return model;
  }

  private isDownloaded({ path }: LocalModel): boolean {
    return OFFERS.some((offer) => this.pathOf(offer) === path);
  }

  private pathOf({ repository, quantisation }: Offer): string {
    return join(this.around.folder, `${repository.replace('/', '_')}.${quantisation}.gguf`);
  }

  private partOf(offer: Offer): string {
    return `${this.pathOf(offer)}.part`;
  }

  private announce(): void {
    this.around.onChange(this.status());
  }
}
