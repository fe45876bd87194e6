import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect } from '@playwright/test';
import { claude, jsonl } from '../../electron/formats/agents/test-support';
import type { User } from '../support/user';

/** Runs a program in the user's folder, which is outside the checkout, and returns what it prints. */
export function run(user: User, program: string, args: string[], cwd = user.folder) {
  return execFileSync(program, args, { env: user.env, cwd, encoding: 'utf8', stdio: 'pipe' });
}

export function importsAndSearches(user: User, backscroll: string) {
  const history = [{ role: 'user', content: 'Quinces want a sheltered wall.' }];
  user.write('fruit.json', { title: 'Fruit', date: '2027-01-01T10:00:00Z', history });
  expect(JSON.parse(run(user, backscroll, ['import', 'fruit.json', '--json']))).toMatchObject({ added: 1 });
  expect(JSON.parse(run(user, backscroll, ['search', 'sheltered', '--json']))).toMatchObject([
    { title: 'Fruit' },
  ]);
}

export async function opensTheWindow(user: User, backscroll: string, ...args: string[]) {
  const app = spawn(backscroll, args, { env: user.env, cwd: user.folder, stdio: 'ignore', detached: true });
  const exited = once(app, 'exit');
  const windows = () => run(user, 'xdotool', ['search', '--onlyvisible', '--name', 'Backscroll']);
  try {
    await expect(windows).toPass({ timeout: 60_000 });
  } finally {
    if (app.pid && app.exitCode === null) process.kill(-app.pid, 'SIGKILL');
    await exited;
  }
  await expect(() => expect(windows).toThrow()).toPass({ timeout: 15_000 });
}

/** The hook and the MCP server, started as other agents start them: knowing nothing of Backscroll's home. */
export async function servesOtherAgents(user: User) {
  const { BACKSCROLL_HOME, DISPLAY, ...env } = user.env;
  const client = new Client({ name: 'test', version: '1' });
  const garbled: Error[] = [];
  client.onerror = (error) => garbled.push(error);
  const command = join(user.home, 'state/bin/backscroll');
  await client.connect(new StdioClientTransport({ command, args: ['mcp'], env }), { timeout: 300_000 });
  const found = await client.callTool({ name: 'search_history', arguments: { query: 'sheltered' } });
  await client.close();
  expect(JSON.stringify(found)).toContain('Fruit');
  expect(garbled).toEqual([]);

  const { hooks } = JSON.parse(readFileSync(join(user.folder, '.claude/settings.json'), 'utf8'));
  const transcript = jsonl(claude.user('Prune the medlar'), claude.reply('Pruned.'));
  const input = JSON.stringify({ transcript_path: user.write('.claude/projects/a/a.jsonl', transcript) });
  execFileSync('sh', ['-c', hooks.Stop[0].hooks[0].command], { env, input });
  const isSaved = () =>
    user.filesUnder(user.library).some((path) => existsSync(path) && readFileSync(path).includes('medlar'));
  await expect.poll(isSaved, { timeout: 60_000 }).toBe(true);
}
