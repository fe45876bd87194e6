import { z } from 'zod';
import type { Draft } from '../chat/draft';
import { type ChatSettings, chatId } from '../chat/schema';
import type { CommandId } from '../commands';
import { type Settings, settings } from '../settings';
import { nothing, takes } from './call';
import { draft } from './composer';

/** Where the main window should go. Without `chat`, to a new one. */
export interface Destination {
  chat?: string;
  /** The one in it to show. */
  message?: string;
  /** For a new chat. */
  settings?: ChatSettings;
  /** For a new chat. */
  project?: string;
  /** For a new chat: keep it in memory alone. */
  temporary?: boolean;
  /** What was typed for it somewhere else. */
  draft?: Draft;
}

/** Text from outside the app that quick-ask offers to attach. */
export interface Offer {
  source: 'selection' | 'clipboard';
  text: string;
}

const { providers, toolServers, localModels, ...ownSettings } = settings.shape;
type Preferences = Omit<Settings, 'providers' | 'toolServers' | 'localModels'>;

/** Only the named settings change, so the defaults of the others must not be filled in. */
const preferenceChanges = z.partialRecord(z.object(ownSettings).keyof(), z.unknown()) as z.ZodType<
  Partial<Preferences>,
  Partial<Preferences>
>;

export const desktopCalls = {
  /** The page is listening; events that were waiting for it follow. */
  'window.ready': takes(nothing).returns(),
  'settings.get': takes(nothing).returns<Settings>(),
  'settings.set': takes(preferenceChanges).returns(),
  'login.get': takes(nothing).returns<boolean>(),
  /** Returns what the system says afterwards. */
  'login.set': takes(z.boolean()).returns<boolean>(),
  'log.show': takes(nothing).returns(),
  'quickAsk.isRegistered': takes(nothing).returns<boolean>(),
  'quickAsk.suspendShortcut': takes(z.boolean()).returns(),
  'quickAsk.hide': takes(nothing).returns(),
  /** In the page's pixels. Without one, the window takes its full height. */
  'quickAsk.fit': takes(z.object({ height: z.number().min(0).optional() })).returns(),
  'quickAsk.continue': takes(
    z.object({
      chat: chatId.optional(),
      temporary: z.boolean().optional(),
      draft: draft.optional(),
      command: z.literal('settings').optional(),
    }),
  ).returns(),
};

export interface DesktopEvents {
  command: CommandId;
  navigate: Destination;
  /** True while a launch is finding out where to `navigate`. */
  launching: boolean;
  /** Something went wrong that no request from the page is waiting to hear about. */
  notice: string;
  'settings.changed': Settings;
  /** How long it was hidden. */
  'quickAsk.shown': { awayMs: number };
  'quickAsk.offered': Offer[];
}
