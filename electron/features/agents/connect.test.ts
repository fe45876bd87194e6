import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { disableCapture, enableCapture } from '../capture/switches';
import { scratchMachine } from '../capture/test-support';
import { agentsStatus, setSkill, setStartHook } from './connect';

test("the start hook and capture's come and go apart, and leave the settings as they were", async () => {
  const { library, write } = await scratchMachine();
  const before = '{\n\t"model": "opus"\n}\n';
  const path = write('.claude/settings.json', before);
  const events = () => Object.keys(JSON.parse(readFileSync(path, 'utf8')).hooks);
  await enableCapture(library, 'claude-code');
  await setStartHook(library, true);
  expect(events()).toEqual(['Stop', 'SessionEnd', 'SessionStart']);
  await disableCapture(library, 'claude-code');
  expect(events()).toEqual(['SessionStart']);
  await setStartHook(library, false);
  expect(readFileSync(path, 'utf8')).toBe(before);

  write('.claude/settings.json', '{');
  await expect(setStartHook(library, true)).rejects.toThrow('left alone');
  expect(agentsStatus(library).hookProblem).toContain('not valid JSON');
});

test('our skill comes and goes, and never replaces another of its name', async () => {
  const { library, folder, write } = await scratchMachine();
  await setSkill(library, 'claude-code', true);
  expect(agentsStatus(library).skills['claude-code'].state).toBe('installed');
  // Git Bash would take a backslash for an escape, and the switches of cmd.exe for paths.
  expect(readFileSync(join(folder, '.claude/skills/save-session/SKILL.md'), 'utf8')).toMatch(
    /^ {4}'?(\w:)?\/[^\\\n]+\/bin\/backscroll(\.cmd')?'? capture summary$/m,
  );
  await setSkill(library, 'claude-code', false);
  expect(existsSync(join(folder, '.claude/skills/save-session'))).toBe(false);

  const path = write('.claude/skills/save-session/SKILL.md', 'Theirs');
  for (const isOn of [true, false])
    await expect(setSkill(library, 'claude-code', isOn)).rejects.toThrow('left alone');
  expect(readFileSync(path, 'utf8')).toBe('Theirs');
});
