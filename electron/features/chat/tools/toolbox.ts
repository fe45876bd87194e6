import { intersection, union, without } from 'es-toolkit';
import type { ModelChoice } from '#shared/chat/schema';
import type { RequestChat, Section } from '#shared/context/sections';
import { type ModelInfo, modelKey } from '#shared/models/model';
import type { Settings } from '#shared/settings';
import { chosenTools } from '#shared/tool-servers';
import { type BuiltIns, type Offer, type Tool, toolSection } from '../../../models/request/tool';

/** Tools that nobody asked for may take this much of a model's window. */
const BUILT_IN_SHARE = 0.1;

export interface SettingsAccess {
  current: Settings;
  change(changes: Partial<Settings>): void;
}

/** The user's own servers, by name. */
export interface ServerTools {
  /** Starts those that are not running. */
  offer(names: string[], signal: AbortSignal): Promise<Offer>;
  /** As they last listed them. It starts nothing. */
  known(names: string[]): Offer;
}

/** Which tools a chat's model is offered, and which of them may run unasked. */
export class Toolbox {
  constructor(
    private readonly settings: SettingsAccess,
    private readonly builtIns: BuiltIns,
    private readonly servers: ServerTools,
  ) {}

  async offer(chat: RequestChat, model: ModelInfo, signal: AbortSignal): Promise<Offer> {
    const names = this.serversOf(chat);
    if (model.usesTools === false)
      return {
        tools: [],
        problems: names.length > 0 ? [`${model.id} cannot use tools, so it answered without them.`] : [],
      };
    const { tools, problems } = await this.servers.offer(names, signal);
    return { tools: [...(await this.builtInsFor(chat, model)), ...tools], problems };
  }

  /** For the slider and Inspect. */
  async sections(chat: RequestChat, model?: ModelInfo): Promise<Section[]> {
    if (model?.usesTools === false) return [];
    const { tools, problems } = this.servers.known(this.serversOf(chat));
    const found = toolSection([...(await this.builtInsFor(chat, model)), ...tools]);
    const detail = [found.detail, ...problems].filter(Boolean).join('. ');
    return detail ? [{ ...found, detail }] : [];
  }

  isAllowed(key: string): boolean {
    return this.settings.current.allowedTools.includes(key);
  }

  allow(key: string): void {
    this.settings.change({ allowedTools: union(this.settings.current.allowedTools, [key]) });
  }

  noteRefusal(model: ModelChoice): void {
    const { modelsWithoutTools } = this.settings.current;
    this.settings.change({ modelsWithoutTools: union(modelsWithoutTools, [modelKey(model)]) });
  }

  noteAcceptance(model: ModelChoice): void {
    const { modelsWithoutTools } = this.settings.current;
    if (modelsWithoutTools.includes(modelKey(model)))
      this.settings.change({ modelsWithoutTools: without(modelsWithoutTools, modelKey(model)) });
  }

  /** A chat may name servers that were removed. */
  serversOf({ settings }: RequestChat): string[] {
    const known = this.settings.current.toolServers.map(({ name }) => name);
    return intersection(known, chosenTools(settings, this.settings.current.computerId).servers ?? []);
  }

  searchesWeb({ settings }: RequestChat): boolean {
    return chosenTools(settings, this.settings.current.computerId).web_search ?? false;
  }

  private async builtInsFor(chat: RequestChat, model?: ModelInfo): Promise<Tool[]> {
    const key = chat.settings?.model ? modelKey(chat.settings.model) : '';
    if (this.settings.current.modelsWithoutTools.includes(key)) return [];
    const tools = await this.builtIns(chat, model);
    return toolSection(tools).tokens > (model?.contextWindow ?? Infinity) * BUILT_IN_SHARE ? [] : tools;
  }
}
