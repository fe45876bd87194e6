// Scores search, as docs/search.md describes: node e2e/bench/run.js relevance LOCOMO BEAM [MODELS]
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { meanBy } from 'es-toolkit';
import { meaningOf } from '../../electron/features/meaning/meaning';
import { recall } from '../../electron/features/past-chats/recall';
import { Embedder } from '../../electron/models/meaning/embedder';
import { modelFolder } from '../../electron/models/meaning/model-files';
import { meantBy } from '../../electron/search/query';
import { search } from '../../electron/search/search';
import { findHome } from '../../electron/system/home';
import { settingsFile } from '../../electron/system/settings-file';
import { withLibraryOf } from './scratch';
import vague from './vague-queries.json';

interface Question {
  set: string;
  query: string;
  /** The titles of the chats that answer it. */
  wanted: string[];
  /** The messages that do, where that is known. */
  evidence?: string[];
}

interface Sample {
  chats: object[];
  questions: Question[];
}

/** One chat for each session, titled with its number alone. */
function fromLocomo({ conversation, qa }): Sample {
  const said = new Map<string, string>();
  const chats = Object.entries(conversation).flatMap(([name, turns]) => {
    if (!/^session_\d+$/.test(name)) return [];
    const [clock, day] = String(conversation[`${name}_date_time`]).split(' on ');
    const history = turns.map(({ speaker, text, dia_id }) => {
      said.set(dia_id, `${speaker}: ${text}`);
      return { role: speaker === conversation.speaker_a ? 'user' : 'assistant', content: said.get(dia_id) };
    });
    return { title: name.replace('session_', 'D'), date: new Date(`${day} ${clock}`).toISOString(), history };
  });
  const questions = qa.flatMap(({ question: query, evidence = [] }) => {
    const wanted = [...new Set(evidence.join(' ').match(/D\d+(?=:)/g))];
    const texts = evidence.flatMap((id) => said.get(id) ?? []);
    return wanted.length > 0 ? { set: 'LoCoMo', query, wanted, evidence: texts } : [];
  });
  return { chats, questions };
}

const chatOf = ({ title, date, texts }): object => ({
  title,
  date,
  history: texts.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content })),
});

function fromBeam({ chats, questions }): Sample {
  return { chats: chats.map(chatOf), questions: questions.map((each) => ({ ...each, set: 'BEAM' })) };
}

/** The first fifty chats of each of BEAM's libraries, as one. */
function vagueSample(beam): Sample {
  const chats = beam.flatMap((library, number) =>
    library.chats.slice(0, 50).map((chat, at) => chatOf({ ...chat, title: `zz${number}x${at}` })),
  );
  const questions = vague.recalled.flatMap(([library, chat, other, foreign]) => [
    { set: 'In other words', query: other, wanted: [`zz${library}x${chat}`] },
    { set: 'In another language', query: foreign, wanted: [`zz${library}x${chat}`] },
  ]);
  const unanswered = ['nonsense', 'absent'].flatMap((set) =>
    vague[set].map((query) => ({ set, query, wanted: [] })),
  );
  return { chats, questions: [...questions, ...unanswered] };
}

const [locomo, beam, models] = process.argv.slice(2);
if (!locomo || !beam) throw new Error("Give the paths of LoCoMo's and BEAM's JSON files.");
process.env.BACKSCROLL_MODELS = models;
const folder = modelFolder(findHome());

// Embedding takes minutes, so vectors are kept from run to run.
const keptIn = join(folder, 'benchmark-vectors');
const kept = models && existsSync(keptIn) ? deserialize(readFileSync(keptIn)) : new Map();
const embedder = new Embedder(folder);
const embed = async (text) => kept.get(text) ?? kept.set(text, await embedder.embed(text)).get(text);

function scoresOf({ chats, questions }: Sample) {
  return withLibraryOf(chats, async (library) => {
    const meaning = meaningOf(library, { embed });
    if (models) {
      settingsFile(library.home, 'meaning').store = { enabled: true };
      await meaning.embedLibrary({ threads: 2, signal: new AbortController().signal });
    }
    const scores = [];
    for (const { set, query, wanted, evidence } of questions) {
      const meant = models && meantBy(query);
      const likeness = meant ? await meaning.likenessTo(meant) : undefined;
      const { hits } = search(library.index, query, {}, 5, 'best', likeness);
      const found = hits.map(({ title }) => wanted.includes(title));
      const rows = wanted.length > 0 ? await recall(library, { question: query }) : [];
      const isRecalled = (each) =>
        rows.some(({ title, text }) => (evidence?.length ? text === each : title === each));
      scores.push({
        set,
        'hit@1': +!!found[0],
        'recall@5': found.filter(Boolean).length / wanted.length,
        'in recall': meanBy(evidence?.length ? evidence : wanted, (each) => +isRecalled(each)),
        'found by meaning': +hits.some(({ isByMeaning }) => isByMeaning),
      });
    }
    return scores;
  });
}

const [conversations, libraries] = [locomo, beam].map((path) => JSON.parse(readFileSync(path, 'utf8')));
const scores = [];
for (const sample of [...conversations.map(fromLocomo), ...libraries.map(fromBeam), vagueSample(libraries)])
  scores.push(...(await scoresOf(sample)));
if (models) writeFileSync(keptIn, serialize(kept));

const table = [...Map.groupBy(scores, ({ set }) => set)].map(([set, all]) => {
  const percents = Object.keys(all[0])
    .slice(1)
    .map((name) => [name, Math.round(1000 * meanBy(all, (each) => each[name])) / 10]);
  return [set, { questions: all.length, ...Object.fromEntries(percents) }];
});
console.table(Object.fromEntries(table));
