import { resolve } from 'node:path';
import { Command } from 'commander';
import { coded, errorMessage } from '#shared/base/errors';
import { addressedMessage, isAddress } from '#shared/chat/message-link';
import type { ChatSettings, ModelChoice } from '#shared/chat/schema';
import { EMBEDDED } from '#shared/models/local';
import { type WindowFlags, withWindowOptions } from '../cli/window-options';
import type { Services } from './services/services';

const isModelFile = (model: string): boolean => /\.gguf$/i.test(model);

export function launchFlags(): WindowFlags {
  const link = process.argv.find(isAddress);
  if (link) return { link };
  // Chromium's own switches are among the arguments.
  const command = withWindowOptions(new Command())
    .allowUnknownOption()
    .allowExcessArguments()
    .helpOption(false);
  const flags: WindowFlags = command.parse(process.argv.slice(1), { from: 'user' }).opts();
  // The running app, which these may be passed to, was started in another folder.
  return flags.model && isModelFile(flags.model) ? { ...flags, model: resolve(flags.model) } : flags;
}

/** Does what a launch asked for, whether it started this process or found it running. */
export async function followFlags(services: Services, flags: WindowFlags): Promise<void> {
  const { library, mainWindow, quickAsk } = services;
  if (flags.background) return;
  if (flags.quickAsk) return quickAsk.show();
  mainWindow.show();
  if (flags.link) return followLink(services, flags.link);
  const isNamed = (flags.chat ?? flags.session) !== undefined;
  const hasSettings = flags.model !== undefined || flags.memory === false;
  if (!isNamed && !hasSettings && flags.project === undefined) return;
  using _hold = mainWindow.holdForLaunch();
  try {
    const settings: ChatSettings = {
      ...(flags.model !== undefined && { model: await modelNamed(services, flags.model) }),
      ...(flags.memory === false && { memory: false }),
    };
    const { writer } = library;
    const project =
      flags.project === undefined
        ? undefined
        : ((await writer.findProject(flags.project))?.name ?? (await writer.createProject(flags.project)));
    const chat = isNamed ? await writer.chatToOpen({ ...flags, project }) : undefined;
    if (chat && hasSettings) await library.store.edit(chat, [{ type: 'settings', settings }]);
    mainWindow.send('navigate', { chat, settings, project });
  } catch (error) {
    mainWindow.send('notice', errorMessage(error));
  }
}

async function followLink({ library, mainWindow }: Services, link: string): Promise<void> {
  using _hold = mainWindow.holdForLaunch();
  try {
    const place = addressedMessage(link);
    if (!place) throw coded('notAddress');
    // Waits for the index, which may be behind at a start.
    await library.writer.chatToOpen({ session: place.chat });
    mainWindow.send('navigate', place);
  } catch (error) {
    mainWindow.send('notice', errorMessage(error));
  }
}

async function modelNamed(
  { settings, providers, localModels }: Services,
  model: string,
): Promise<ModelChoice> {
  if (isModelFile(model)) return { provider: EMBEDDED, model: (await localModels.addFile(model)).id };
  if (localModels.list().some(({ id }) => id === model)) return { provider: EMBEDDED, model };
  const provider = settings.current.defaultModel?.provider ?? providers.list()[0]?.id;
  if (!provider) throw coded('noProvider', { model });
  return { provider, model };
}
