import { expect, test } from 'vitest';
import { settings } from './settings';

test('a spoilt entry in a list costs only itself', () => {
  const provider = { id: 'a', name: 'A', kind: 'ollama', baseUrl: 'http://localhost:1' };
  const preset = { name: 'Terse', text: 'Be terse.' };
  const saved = {
    providers: [{ ...provider, baseUrl: 'localhost' }, provider],
    presets: [preset, { name: 'No text' }],
    toolServers: 'none',
  };
  expect(settings.parse(saved)).toMatchObject({
    providers: [provider],
    presets: [preset],
    toolServers: [],
    localModels: [],
  });
});
