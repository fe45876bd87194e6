import { createHash, randomBytes } from 'node:crypto';
import { range, sortBy } from 'es-toolkit';
import { test } from '../support/fixtures';
import { temporaryFiles } from './claims';
import { bundleVictim, Killer } from './killer';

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
];
const ROUND = [...VICTIMS, 'command', 'window'];
const KILLS = Number(process.env.BACKSCROLL_TEST_KILLS ?? ROUND.length);
const SEED = Number(process.env.BACKSCROLL_TEST_SEED ?? 1);
/** Each check reads the whole library, so a long run starts afresh now and then. */
const KILLS_PER_LIBRARY = 50;

/** From 0 to 1, and the same again for the same seed and keys. */
const chance = (...keys: unknown[]) =>
  createHash('sha256').update(`${SEED} ${keys}`).digest().readUInt16BE() / 2 ** 16;
const ORDER = range(Math.ceil(KILLS / ROUND.length)).flatMap((round) =>
  sortBy(ROUND, [(name) => chance(round, name)]),
);

test.describe.configure({ mode: 'parallel' });

for (let done = 0; done < KILLS; done += KILLS_PER_LIBRARY) {
  const count = Math.min(KILLS_PER_LIBRARY, KILLS - done);
  test(`nothing is lost in kills ${done + 1} to ${done + count}`, async ({ user, model }, { outputDir }) => {
    test.setTimeout(count * 20_000);
    const reply = () => ({ content: `w${randomBytes(8).toString('hex')} ${'and so on '.repeat(20)}` });
    model.onMessage(/./, reply, { chunkSize: 20, latency: 10 });
    const tally = { kills: {} as Record<string, number>, midWrite: 0 };

    using killer = new Killer(user, await bundleVictim(outputDir));
    await killer.restart();
    for (const [number, victim] of ORDER.slice(done, done + count).entries()) {
      await test.step(`kill ${done + number + 1}, ${victim}`, async () => {
        const moment = chance(done + number);
        if (victim === 'command') await killer.killCommand(moment);
        else if (victim === 'window') await killer.killWindow(moment);
        else await killer.killOperation(victim, moment);
        tally.kills[victim] = (tally.kills[victim] ?? 0) + 1;
        if (temporaryFiles(user).length > 0) tally.midWrite++;
        await killer.restart();
      });
    }
    console.log(JSON.stringify({ ...tally, acknowledged: killer.claims.acknowledged }));
  });
}
