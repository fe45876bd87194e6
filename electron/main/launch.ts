import { Command } from 'commander';
import type { ChatSettings, ModelChoice } from '#shared/chat/schema';
import { errorMessage } from '#shared/text';
import { type WindowFlags, withWindowOptions } from '../cli/window-options';
import type { Services } from './services';

export function launchFlags(): WindowFlags {
  // Chromium's own switches are among the arguments.
  const command = withWindowOptions(new Command())
    .allowUnknownOption()
    .allowExcessArguments()
    .helpOption(false);
  return command.parse(process.argv.slice(1), { from: 'user' }).opts();
}

/** Does what a launch asked for, whether it started this process or found it running. */
export async function followFlags(services: Services, flags: WindowFlags): Promise<void> {
  const { library, mainWindow, quickAsk } = services;
  if (flags.background) return;
  if (flags.quickAsk) return quickAsk.show();
  mainWindow.show();
  try {
    const settings: ChatSettings = {
      ...(flags.model !== undefined && { model: modelNamed(services, flags.model) }),
      ...(flags.memory === false && { memory: false }),
    };
    const hasSettings = Object.keys(settings).length > 0;
    const chat = await library.writer.chatToOpen(flags);
    if (chat && hasSettings) await library.store.edit(chat, [{ type: 'settings', settings }]);
    if (chat || hasSettings) mainWindow.send('navigate', { chat, settings });
  } catch (error) {
    mainWindow.send('notice', errorMessage(error));
  }
}

function modelNamed({ settings, providers }: Services, model: string): ModelChoice {
  const provider = settings.current.defaultModel?.provider ?? providers.list()[0]?.id;
  if (!provider) throw new Error(`To use ${model}, first connect a provider in Settings.`);
  return { provider, model };
}
