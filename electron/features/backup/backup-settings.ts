// Settings in a backup. Anyone can write a backup, so only what is named here is taken from one.
import { hostname } from 'node:os';
import { isEqual, pick } from 'es-toolkit';
import { asRecord, type Loose } from '#shared/base/json';
import type { IsWanted } from '#shared/import-report';
import { KINDS } from '#shared/models/kinds';
import { EMBEDDED } from '#shared/models/local';
import { type Settings, settings } from '#shared/settings';
import { describePlace } from '#shared/tool-servers';
import type { Past } from '../../store/backups/removed-since';
import type { Library } from '../../store/library/library';
import { hashOf } from '../../system/hash';
import type { Home } from '../../system/home';
import { settingsFile } from '../../system/settings-file';
import { conceal } from '../chat/tool-servers/place-secrets';

const PREFERENCES = [
  'autoTitles',
  'theme',
  'suggestsPrompts',
  'enterSends',
  'quickAskShortcut',
  'promptHistorySize',
  'spellcheck',
  'defaultModel',
] as const;
const LISTS = ['providers', 'toolServers'] as const;

/** What is set, and valid. Keys are in the keychain, but a hand edit can put one in an address or a command. */
export function settingsToBackUp(home: Home): Partial<Settings> {
  const saved = settingsFile(home, 'settings').store;
  const all = settings.parse(saved);
  for (const server of all.toolServers) server.place = conceal(server.place).place;
  for (const provider of all.providers)
    provider.baseUrl = describePlace(conceal({ url: provider.baseUrl.replace(/\/\/[^/]*@/, '//') }).place);
  const names = [...PREFERENCES, ...LISTS, 'modelOverrides' as const];
  return pick(
    all,
    names.filter((name) => name in saved),
  );
}

/** Settings do not sync, so what one computer had says nothing about another that shares its library. */
const keyOf = (home: Home, entry: object): string => hashOf(hostname(), home.config, JSON.stringify(entry));

export function settingKeys(home: Home, given: unknown): string[] {
  const all = settings.parse(asRecord(given));
  return LISTS.flatMap((list) => all[list].map((entry) => keyOf(home, entry)));
}

/** Adds to the lists, and fills in what is not set here. Returns how many settings that made. */
export function restoreSettings({ home }: Library, given: Loose, past: Past, isWanted: IsWanted): number {
  const file = settingsFile(home, 'settings');
  const saved = file.store;
  const [ours, theirs] = [settings.parse(saved), settings.parse(given)];
  const wasRemoved = (list: string, entry: object): boolean => list in saved && past.had(keyOf(home, entry));

  // Where chats go and what programs run is for the user to say, having seen the address or the command.
  const mayConnect = (entry: { name: string }, text: string): boolean =>
    isWanted({ kind: 'connection', key: keyOf(home, entry), place: entry.name, text });
  const providers = theirs.providers.filter((provider) => {
    const { id, kind, baseUrl } = provider;
    // Chats name their provider by its id, so taking one over would send them elsewhere.
    if (id === EMBEDDED || id.startsWith('env-') || ours.providers.some((each) => each.id === id))
      return false;
    const isUsual = baseUrl === KINDS[kind].baseUrl && !wasRemoved('providers', provider);
    return isUsual || mayConnect(provider, baseUrl);
  });
  const toolServers = theirs.toolServers.filter((server) => {
    if (ours.toolServers.some(({ name }) => name === server.name)) return false;
    const folder = 'cwd' in server.place && server.place.cwd ? ` (in ${server.place.cwd})` : '';
    return mayConnect(server, describePlace(server.place) + folder);
  });

  const isHarmless: Partial<Record<keyof Settings, boolean>> = {
    // A smaller history would lose prompts, and spellcheck can download a dictionary.
    promptHistorySize: theirs.promptHistorySize >= ours.promptHistorySize,
    spellcheck: !theirs.spellcheck,
    // With providers of its own, this computer already has a model for new chats.
    defaultModel: providers.some(({ id }) => id === theirs.defaultModel?.provider) && !ours.providers.length,
  };
  const filled = PREFERENCES.filter(
    (name) =>
      name in given && !(name in saved) && !isEqual(theirs[name], ours[name]) && isHarmless[name] !== false,
  );
  const models = Object.keys(theirs.modelOverrides).filter((model) => !(model in ours.modelOverrides));

  const changes: Loose = pick(theirs, filled);
  if (models.length > 0) changes.modelOverrides = { ...theirs.modelOverrides, ...ours.modelOverrides };
  const added = { providers, toolServers };
  for (const list of LISTS) if (added[list].length > 0) changes[list] = [...ours[list], ...added[list]];
  const count = [filled, models, providers, toolServers].flat().length;
  if (count > 0) file.set(changes);
  return count;
}
