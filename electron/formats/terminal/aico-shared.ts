// aico's shared history: each view in `.aico/sessions/` lists lines of the shards in `.aico/history/`.

import { posix } from 'node:path';
import { ERROR_WORDS } from '#shared/base/error-words';
import { coded } from '#shared/base/errors';
import { asList, asRecord, asText, type Loose } from '#shared/base/json';
import { plural } from '#shared/base/text';
import { jsonLines, recordsInHead } from '../json/lines';
import { fileBeside } from '../reading/neighbours';
import { parseJson } from '../reading/parse-json';
import type { FileReader, Source, SourceFile } from '../reading/reader';
import { textOf, wholeText } from '../reading/text-stream';
import { aicoChat, SHARD_SIZE } from './aico';

const hasKey = ({ head }: Source, key: RegExp): boolean => /^\s*\{/.test(head) && key.test(head);
const isView = (source: Source): boolean =>
  hasKey(source, /(?<!\\)"message_indices"\s*:\s*\[/) && hasKey(source, /"(context_files|model)"/);
const isPointer = (source: Source): boolean => hasKey(source, /"type"\s*:\s*"aico_session_pointer_v\d+"/);
const isShard = ({ path, head }: Source): boolean =>
  /(^|\/)\d+\.jsonl$/.test(path) &&
  recordsInHead(head).some((record) => 'role' in record && 'mode' in record);

export const aicoShared: FileReader = {
  recognises: (source) => isView(source) || isPointer(source) || isShard(source),

  async *read(source) {
    if (!isView(source)) {
      if (source.isChosen) yield { source: source.path, reason: ERROR_WORDS.aicoPart };
      return;
    }
    const view = asRecord(parseJson(await wholeText(source)));
    const records: Loose[] = [];
    let lost = 0;
    for (const id of asList(view.message_indices)) {
      const record = await recordAt(source, Number(id));
      if (!record) lost++;
      records.push(record ?? {});
    }
    if (lost > 0 && lost === records.length) throw coded('aicoPart');

    const name = posix.parse(source.path).name;
    const date = asText(view.created_at);
    const project = /([^/]+)\/\.aico\/sessions\//.exec(source.path)?.[1];
    const more = {
      // Every project has a "main", which would make a poor title, and no id at all.
      title: name === 'main' ? undefined : name,
      sourceId: date && `${name} ${date}`,
      project: project === name ? undefined : project,
      date,
    };
    yield aicoChat(view, records, more, source);
    if (lost > 0)
      yield {
        source: source.path,
        reason: `Left out ${plural(lost, 'message')} that .aico/history has lost.`,
      };
  },
};

/** Views share records, so the shards of the project being read are kept, and those of the one before let go. */
const projects = new WeakMap<SourceFile[], { folder: string; shards: Map<number, Map<number, Loose>> }>();

async function recordAt(view: Source, id: number): Promise<Loose | undefined> {
  const folder = posix.dirname(view.path);
  const known = projects.get(view.neighbours);
  const project =
    known?.folder === folder ? known : { folder, shards: new Map<number, Map<number, Loose>>() };
  projects.set(view.neighbours, project);
  const base = id - (id % SHARD_SIZE);
  const shard = project.shards.get(base) ?? (await readShard(fileBeside(view, `../history/${base}.jsonl`)));
  project.shards.set(base, shard);
  return shard.get(id - base);
}

/** A record's id comes from its line's number, so blank and damaged lines count too. */
async function readShard(file: SourceFile | undefined): Promise<Map<number, Loose>> {
  const records = new Map<number, Loose>();
  if (file)
    for await (const { number, record } of jsonLines(textOf(file))) if (record) records.set(number, record);
  return records;
}
