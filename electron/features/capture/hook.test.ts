import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { captureStatus } from './status';
import { disableCapture, enableCapture } from './switches';
import { scratchMachine } from './test-support';

const SETTINGS = '.claude/settings.json';
const theirs = { type: 'command', command: 'npx dotaios capture hook claude-code' };
const textAt = (path) => readFileSync(path, 'utf8');

test('enabling adds one hook, and disabling gives back the same bytes', async () => {
  const { library, write } = await scratchMachine();
  const groups = fc.array(fc.constant({ hooks: [theirs] }), { maxLength: 2 });
  const optional = { requiredKeys: [] };
  const settings = fc.record(
    {
      model: fc.string(),
      hooks: fc.record({ Stop: groups, SessionEnd: groups, Other: groups }, optional),
      z: fc.integer(),
    },
    optional,
  );
  const style = fc.tuple(
    fc.constantFrom('', '  ', '\t'),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\ufeff'),
  );
  await fc.assert(
    fc.asyncProperty(settings, style, async (value, [indent, newline, mark]) => {
      const before = mark + `${JSON.stringify(value, null, indent)}\n`.replaceAll('\n', newline);
      const path = write(SETTINGS, before);
      await enableCapture(library, 'claude-code');
      await enableCapture(library, 'claude-code');
      // On Windows its words are a list.
      const ours = { hooks: [expect.toSatisfy((hook) => /capture\W+notify/.test(JSON.stringify(hook)))] };
      expect(JSON.parse(textAt(path).trim())).toEqual({
        ...value,
        hooks: {
          ...value.hooks,
          Stop: [...(value.hooks?.Stop ?? []), ours],
          SessionEnd: [...(value.hooks?.SessionEnd ?? []), ours],
        },
      });
      await disableCapture(library, 'claude-code');
      expect(textAt(path)).toBe(before);
    }),
    { numRuns: 40 },
  );
});

test('a command that has joined our group stays', async () => {
  const { library, folder, write } = await scratchMachine();
  await enableCapture(library, 'claude-code');
  const settings = JSON.parse(textAt(join(folder, SETTINGS)));
  settings.hooks.Stop[0].hooks.push(theirs);
  const path = write(SETTINGS, settings);
  await disableCapture(library, 'claude-code');
  expect(JSON.parse(textAt(path))).toEqual({ hooks: { Stop: [{ hooks: [theirs] }] } });
});

test.each([
  '{"model": "opus",}',
  '// mine\n{}',
  '[]',
  '{"hooks": {"Stop": {}}}',
  '{"hooks": {}, "hooks": {"Stop": []}}',
])('leaves %j alone, and captures without the hook', async (text) => {
  const { library, write } = await scratchMachine();
  const path = write(SETTINGS, text);
  await expect(enableCapture(library, 'claude-code')).rejects.toThrow('left alone');
  expect((await captureStatus(library))[0]).toMatchObject({ enabled: true, hooked: false });
  await expect(disableCapture(library, 'claude-code')).rejects.toThrow('Capture is off');
  expect((await captureStatus(library))[0].enabled).toBe(false);
  expect(textAt(path)).toBe(text);
});

test('linked settings stay linked, and keep their permissions', async () => {
  const { library, folder, write } = await scratchMachine();
  const real = write('.claude/dotfiles/claude.json', '{}');
  chmodSync(real, 0o644);
  symlinkSync(real, join(folder, SETTINGS));
  await enableCapture(library, 'claude-code');
  expect(lstatSync(join(folder, SETTINGS)).isSymbolicLink()).toBe(true);
  expect(textAt(real)).toContain('capture notify');
  expect(statSync(real).mode & 0o777).toBe(0o644);
});

test('disabling what was never on creates no settings', async () => {
  const { library, folder } = await scratchMachine();
  await disableCapture(library, 'claude-code');
  expect(existsSync(join(folder, '.claude'))).toBe(false);
});

const statusOf = async (library, name) => (await captureStatus(library)).find(({ tool }) => tool === name);

test('a set-up from before the hook at a session’s end still counts as hooked, and is offered the other', async () => {
  const { library, folder, write } = await scratchMachine();
  await enableCapture(library, 'claude-code');
  const { Stop } = JSON.parse(textAt(join(folder, SETTINGS))).hooks;
  write(SETTINGS, { hooks: { Stop } });
  expect(await statusOf(library, 'claude-code')).toMatchObject({ hooked: true, lacksHook: true });
  await enableCapture(library, 'claude-code');
  expect(await statusOf(library, 'claude-code')).toMatchObject({ hooked: true, lacksHook: false });
});

test.each([
  ['gemini-cli', '.gemini/settings.json', '{\n  "theme": "dark"\n}\n'],
  ['qwen-code', '.qwen/settings.json', '{"hooks": {"Stop": []}}'],
  ['codex', '.codex/config.toml', '\ufeff# Mine\r\nmodel = "m"\r\n[tui]\r\nnotifications = true'],
])('%s gets its hook once, and its settings back', async (tool, name, before) => {
  const { library, write } = await scratchMachine();
  const path = write(name, before);
  await enableCapture(library, tool);
  const hooked = textAt(path);
  expect(hooked).toMatch(new RegExp(`capture\\W+notify\\W+${tool}`));
  await enableCapture(library, tool);
  expect(textAt(path)).toBe(hooked);
  expect(await statusOf(library, tool)).toMatchObject({ hooked: true, lacksHook: false, problems: [] });
  await disableCapture(library, tool);
  expect(textAt(path)).toBe(before);
});

test('a program that Codex already notifies stays, and ours goes among its hooks', async () => {
  const { library, folder, write } = await scratchMachine();
  const before = 'notify = ["chime"]\n';
  const path = write('.codex/config.toml', before);
  await enableCapture(library, 'codex');
  expect(textAt(join(folder, '.codex/hooks.json'))).toMatch(/capture\W+notify\W+codex/);
  expect((await statusOf(library, 'codex')).hooked).toBe(true);
  await disableCapture(library, 'codex');
  expect([textAt(path), textAt(join(folder, '.codex/hooks.json'))]).toEqual([before, '{}\n']);
});
