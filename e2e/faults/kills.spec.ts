import { createHash, randomBytes } from 'node:crypto';
import { basename, join } from 'node:path';
import { range, sortBy } from 'es-toolkit';
import { expect, test } from '../support/fixtures';
import { User } from '../support/user';
import { temporaryFiles } from './claims';
import { bundleVictim, Killer } from './killer';
import type { Cut } from './power-cut';

/** Those in operations.ts, and then the real command and the real window. */
const VICTIMS = [
  'saving',
  'streaming',
  'importing',
  'capturing',
  'compacting',
  'promoting',
  'deleting',
  'erasing',
  'moving',
  'syncing',
  'renaming',
  'embedding',
  'trimming',
  'backingUp',
  'erasingBackups',
  'savingPrompts',
];
const ROUND = process.env.BACKSCROLL_TEST_VICTIMS?.split(',') ?? [...VICTIMS, 'command', 'window'];
const KILLS = Number(process.env.BACKSCROLL_TEST_KILLS ?? ROUND.length);
const SEED = Number(process.env.BACKSCROLL_TEST_SEED ?? 1);
/** Each check reads the whole library, so a long run starts afresh now and then. */
const KILLS_PER_LIBRARY = 50;
const CAN_CUT_POWER = process.platform === 'linux';

/** From 0 to 1, and the same again for the same seed and keys. */
const chance = (...keys: unknown[]) =>
  createHash('sha256').update(`${SEED} ${keys}`).digest().readUInt16BE() / 2 ** 16;
const ORDER = range(Math.ceil(KILLS / ROUND.length)).flatMap((round) =>
  sortBy(ROUND, [(name) => chance(round, name)]),
);

/** Two kills in three are power cuts. Half of those come just after a success, and the rest keep some by luck. */
function fateOf(number: number, victim: string): [moment: number, cut?: Cut] {
  const kind = (Math.floor(number / ROUND.length) + ROUND.indexOf(victim) + SEED) % 3;
  if (kind === 0 || !CAN_CUT_POWER) return [chance(number)];
  if (kind === 1) return [0, { isLucky: () => false }];
  return [chance(number), { isLucky: (path) => chance(number, basename(path)) < 0.5 }];
}

test.describe.configure({ mode: 'parallel' });

for (let done = 0; done < KILLS; done += KILLS_PER_LIBRARY) {
  const count = Math.min(KILLS_PER_LIBRARY, KILLS - done);
  test(`nothing is lost in kills ${done + 1} to ${done + count}`, async ({ user, model }, { outputDir }) => {
    test.setTimeout(count * 20_000);
    const reply = () => ({ content: `w${randomBytes(8).toString('hex')} ${'and so on '.repeat(20)}` });
    model.onMessage(/./, reply, { chunkSize: 20, latency: 10 });
    const tally = { kills: {} as Record<string, number>, midWrite: 0, powerCuts: 0, filesDropped: 0 };

    const bundle = await bundleVictim(outputDir);
    using killer = new Killer(user, bundle);
    await killer.restart();
    for (const [number, victim] of ORDER.slice(done, done + count).entries()) {
      await test.step(`kill ${done + number + 1}, ${victim}`, async () => {
        const moment = chance(done + number);
        if (victim === 'command') await killer.killCommand(moment);
        else if (victim === 'window') await killer.killWindow(moment);
        else {
          const [when, cut] = fateOf(done + number, victim);
          tally.filesDropped += await killer.killOperation(victim, when, cut);
          if (cut) tally.powerCuts++;
        }
        tally.kills[victim] = (tally.kills[victim] ?? 0) + 1;
        if (temporaryFiles(user).length > 0) tally.midWrite++;
        await killer.restart();
      });
    }
    console.log(JSON.stringify({ ...tally, acknowledged: killer.claims.acknowledged }));

    if (done > 0 || !CAN_CUT_POWER) return;
    // The record of what is still to be removed is lost, so the removing must have lasted.
    const onlyRecords = { isLucky: (path: string) => path.startsWith(join(user.home, 'state')) };
    for (const victim of ['erasingBackups', 'moving'])
      await test.step(`nothing comes back in a power cut after ${victim}`, async () => {
        await killer.killOperation(victim, 0, onlyRecords);
        await killer.restart();
      });
    for (const ignoring of ['files', 'folders'] as const)
      await test.step(`a power cut does lose a saved prompt if ${ignoring} are not flushed`, async () => {
        const other = new User();
        try {
          using careless = new Killer(other, bundle);
          await careless.restart();
          await careless.killOperation('savingPrompts', 0, { isLucky: () => false, ignoring });
          await expect(careless.restart()).rejects.toThrow('lost saved prompts');
        } finally {
          await other.leave();
        }
      });
  });
}
