import { expect, test } from 'vitest';
import { settings } from './settings';

test('a spoilt entry in a list costs only itself', () => {
  const provider = { id: 'a', name: 'A', kind: 'ollama', baseUrl: 'http://localhost:1' };
  const saved = {
    providers: [{ ...provider, baseUrl: 'localhost' }, provider],
    modelsWithoutTools: ['p/small', 7],
    toolServers: 'none',
  };
  expect(settings.parse(saved)).toMatchObject({
    providers: [provider],
    modelsWithoutTools: ['p/small'],
    toolServers: [],
    localModels: [],
  });
});
