import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../sync/test-support';
import { startProgram } from './program';

/** Says who it is and what it was given, and then stays whatever happens to its input. */
const STUBBORN = `console.error(JSON.stringify([process.pid, process.argv[2]])); setTimeout(() => {}, 90000);`;

const isAlive = (pid) => !attempt(() => process.kill(pid, 0))[0];

test.for(['directly', 'by a script, as npx does'])(
  'a server that is started %s is ended',
  async (how, { skip }) => {
    const folder = scratchFolder();
    const [server, script] = [join(folder, 'server.js'), join(folder, 'start.cmd')];
    writeFileSync(server, STUBBORN);
    const start = `"${process.execPath}" "${server}"`;
    writeFileSync(script, process.platform === 'win32' ? `@${start} %*` : `#!/bin/sh\n${start} "$@"; exit`);
    chmodSync(script, 0o700);
    const [command, ...args] = how === 'directly' ? [process.execPath, server, 'a b'] : [script, 'a b'];

    let log = '';
    const transport = await startProgram({ command, args }, { ELECTRON_RUN_AS_NODE: '1' }, 1000, (text) => {
      log += text;
    });
    await expect.poll(() => log, { timeout: 30_000 }).toContain(']');
    const [pid, given] = JSON.parse(log);
    onTestFinished(() => void attempt(() => process.kill(pid)));
    expect(given).toBe('a b');
    await transport.close();
    skip(command === script && !!process.env.WINEPREFIX, 'Wine’s taskkill cannot end a tree of processes.');
    await expect.poll(() => isAlive(pid), { timeout: 30_000 }).toBe(false);
  },
);
