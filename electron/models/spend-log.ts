import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { attempt, orderBy } from 'es-toolkit';
import { z } from 'zod';
import type { Spend, Usage } from '#shared/models/model';
import { entriesOf, makeFolder } from '../system/files';
import type { Home } from '../system/home';
import type { ConnectedModel } from './protocol/connection';

const entry = z.object({
  provider: z.string(),
  model: z.string(),
  input: z.number().default(0),
  output: z.number().default(0),
  cost: z.number().optional(),
  estimated: z.boolean().optional(),
});

/** A line for each request, in a file for each month. It names no chat, so it can outlive them. */
export class SpendLog {
  private readonly folder: string;

  constructor(home: Home) {
    this.folder = join(home.state, 'spend');
  }

  async record(
    { provider, info }: ConnectedModel,
    { input, output, cost, estimated }: Usage,
    now = new Date(),
  ): Promise<void> {
    const month = `${now.getFullYear()}-${String(now.getMonth() + 1).padStart(2, '0')}`;
    const line = JSON.stringify({ provider: provider.name, model: info.id, input, output, cost, estimated });
    await makeFolder(this.folder);
    // The line break goes first, so a line that a crash cut short cannot spoil the next.
    await appendFile(join(this.folder, `${month}.jsonl`), `\n${line}`, { mode: 0o600 });
  }

  /** The latest month first, and in each the dearest model. */
  async spend(): Promise<Spend[]> {
    const months = entriesOf(this.folder).flatMap(({ name }) => /^\d{4}-\d\d(?=\.jsonl$)/.exec(name) ?? []);
    const rows = await Promise.all(months.map((month) => this.spendIn(month)));
    return orderBy(rows.flat(), ['month', ({ cost }) => cost ?? 0], ['desc', 'desc']);
  }

  private async spendIn(month: string): Promise<Spend[]> {
    const lines = (await readFile(join(this.folder, `${month}.jsonl`), 'utf8')).split('\n');
    const rows = new Map<string, Spend>();
    for (const line of lines) {
      const [, used] = attempt(() => entry.parse(JSON.parse(line)));
      if (!used) continue;
      const { provider, model, input, output, cost } = used;
      const key = `${provider}\n${model}`;
      const row = rows.get(key) ?? { month, provider, model, requests: 0, input: 0, output: 0 };
      row.requests++;
      row.input += input;
      row.output += output;
      if (cost !== undefined) row.cost = (row.cost ?? 0) + cost;
      if (cost && used.estimated) row.estimated = true;
      rows.set(key, row);
    }
    return [...rows.values()];
  }
}
