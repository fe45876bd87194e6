import { expect, test } from 'vitest';
import { withProvider } from './set-up';

const home = { id: 'mine', name: 'Mine', kind: 'compatible', baseUrl: 'http://localhost:8080/v1' };

test.each([
  [{ name: 'Renamed', baseUrl: 'http://localhost:8080/api/v1' }, true],
  [{ baseUrl: 'http://localhost:4000/v1' }, false],
  [{ baseUrl: 'https://cloud.test/v1' }, false],
])('after the edit %j, that a provider keeps its id is %s', (edit, isKept) => {
  const before = { providers: [home], defaultModel: { provider: 'mine', model: 'small' } };
  const { saved, providers, defaultModel } = withProvider(before, { ...home, ...edit });
  expect(saved.id === 'mine').toBe(isKept);
  expect(providers).toEqual([{ ...home, ...edit, id: saved.id }]);
  expect(defaultModel).toEqual({ provider: saved.id, model: 'small' });
});
