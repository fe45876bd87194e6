import { expect, test } from 'vitest';
import { COMMANDS } from './commands';
import { parseSlash, SLASH_NAMES, slashCompletions } from './slash';

test.each([
  ['/save', 'save', ''],
  ['/save "Python / Rust"\n', 'save', 'Python / Rust'],
  ['/SAVE “Curly”', 'save', 'Curly'],
  ['/save Ann\'s "best" plan', 'save', 'Ann\'s "best" plan'],
  ['/load\u3000 3 ', 'load-numbered', '3'],
  ['/exit', 'close-chat', ''],
])('%j is a command', (text, id, argument) => {
  expect(parseSlash(text)).toEqual({ id, name: expect.any(String), argument });
});

test.each([
  '/usr/bin',
  '/usr/bin is what?',
  '/new/file.txt',
  '/unknown',
  '/',
  ' /new',
  '// new',
  '/constructor',
])('%j is a prompt', (text) => expect(parseSlash(text)).toBeUndefined());

test('a command with too much or too little after it says so', () => {
  expect(parseSlash('/temp a private question').problem).toContain('takes nothing');
  expect(parseSlash('/save my\nwork').problem).toContain('one line');
  expect(parseSlash('/del').problem).toContain('/del N');
});

test('completion offers the names that continue the text', () => {
  const offered = (text) => slashCompletions(text).map(({ name }) => name);
  expect(offered('/exp')).toEqual(['export']);
  for (const name of ['list', 'load', 'del', 'his', 'exit', 'quit', 'add', 'files']) {
    expect([...offered('/'), ...offered(`/${name.slice(0, -1)}`)]).not.toContain(name);
    expect(offered(`/${name}`)).toEqual([name]);
  }
  expect(['/load ', '/usr', 'lo'].flatMap(slashCompletions)).toEqual([]);
});

test('no two commands share a slash name or a shortcut', () => {
  const shortcuts = Object.values(COMMANDS).flatMap(({ shortcut }) => shortcut?.replace('CmdOr', '') ?? []);
  for (const names of [SLASH_NAMES.map(({ name }) => name), shortcuts])
    expect([...new Set(names)]).toEqual(names);
});
