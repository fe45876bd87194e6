// Scores search on LoCoMo (Maharana et al., 2024): node e2e/bench/run.js locomo PATH
import { readFileSync } from 'node:fs';
import { meanBy } from 'es-toolkit';
import { search } from '../../electron/search/search';
import { withLibraryOf } from './scratch';

interface Sample {
  sample_id: string;
  conversation: Record<string, unknown>;
  qa: { question: string; evidence?: string[] }[];
}

interface Score {
  hit: number;
  recall: number;
}

/** One chat for each session, titled with its number alone. */
function chatsOf({ conversation }: Sample): object[] {
  return Object.entries(conversation).flatMap(([name, turns]) => {
    if (!/^session_\d+$/.test(name)) return [];
    const [clock, day] = String(conversation[`${name}_date_time`]).split(' on ');
    const history = (turns as { speaker: string; text: string }[]).map(({ speaker, text }) => ({
      role: speaker === conversation.speaker_a ? 'user' : 'assistant',
      content: `${speaker}: ${text}`,
    }));
    return { title: name.replace('session_', 'D'), date: new Date(`${day} ${clock}`).toISOString(), history };
  });
}

function scoresOf(sample: Sample): Promise<Score[]> {
  return withLibraryOf(chatsOf(sample), ({ index }) =>
    sample.qa.flatMap(({ question, evidence = [] }) => {
      const wanted = new Set(evidence.join(' ').match(/D\d+(?=:)/g));
      if (wanted.size === 0) return [];
      const found = search(index, question, {}, 5).hits.map(({ title }) => wanted.has(title));
      return { hit: found[0] ? 1 : 0, recall: found.filter(Boolean).length / wanted.size };
    }),
  );
}

function summary(scores: Score[]): Record<string, number> {
  const percent = (name: keyof Score): number => Math.round(1000 * meanBy(scores, (each) => each[name])) / 10;
  return { questions: scores.length, 'hit@1': percent('hit'), 'recall@5': percent('recall') };
}

const [path] = process.argv.slice(2);
if (!path) throw new Error("Give the path of LoCoMo's JSON file.");
const scores = new Map<string, Score[]>();
for (const sample of JSON.parse(readFileSync(path, 'utf8')) as Sample[])
  scores.set(sample.sample_id, await scoresOf(sample));
scores.set('all', [...scores.values()].flat());
console.table(Object.fromEntries([...scores].map(([name, each]) => [name, summary(each)])));
