// Version 0.1 kept system prompts in the settings file, as `presets`. They become saved prompts.

import { attempt } from 'es-toolkit';
import { asList } from '#shared/base/json';
import { isSameName } from '#shared/base/text';
import { LONGEST_NAME, portableName, type SavedPrompt, savedPrompt } from '#shared/saved-prompts';
import type { Library, Locked } from '../../store/library/library';
import { changeSavedPrompt, readSavedPrompts } from '../../store/notes/saved-prompts';
import { hashOf } from '../../system/hash';
import { settingsFile } from '../../system/settings-file';

const TAG_LENGTH = 6;

/** The settings lose a preset only once its file is on disk, so after a kill it is enough to call this again. */
export async function movePresets(library: Library): Promise<void> {
  // Settings that cannot be read now are looked at the next time.
  if (!attempt(() => settingsFile(library.home, 'settings').has('presets'))[1]) return;
  await library.locked(async (library) => {
    const settings = settingsFile(library.home, 'settings');
    const spoilt: unknown[] = [];
    for (const entry of asList(settings.get('presets'))) {
      const preset = savedPrompt.safeParse(entry).data;
      if (preset?.text.trim()) await keep(library, preset);
      else spoilt.push(entry);
    }
    if (spoilt.length === 0) settings.delete('presets');
    else if (spoilt.length < asList(settings.get('presets')).length) settings.set('presets', spoilt);
  });
}

async function keep(library: Locked, preset: SavedPrompt): Promise<void> {
  const text = preset.text.replaceAll('\r\n', '\n').trim();
  const plain = portableName(preset.name) || 'Preset';
  // Named by content, so that two computers with the same presets end with the same files.
  const start = [...plain].slice(0, LONGEST_NAME - TAG_LENGTH - 1).join('');
  const tagged = `${start.trim()}-${hashOf(text).slice(0, TAG_LENGTH)}`;
  const saved = readSavedPrompts(library);
  for (const name of [plain, tagged]) {
    const holder = saved.find((each) => isSameName(each.name, name));
    if (holder?.text === text) return;
    if (!holder || name === tagged) return changeSavedPrompt(library, { after: { name, text } });
  }
}
