import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, intersection, uniq, uniqBy } from 'es-toolkit';
import { parse } from 'yaml';
import { coded, errorMessage } from '#shared/base/errors';
import { asRecord, asText } from '#shared/base/json';
import { decodeText, entriesOf, isWithin } from '../../system/files';
import type { Library } from '../library/library';
import { STOP_WORDS, stemOf } from '../words/english';
import { fold, isUnspaced, pairsOf, wordsIn } from '../words/words';

const LARGEST_SKILL = 2 ** 20;
const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;
const LEAST_SCORE = 0.1;

export interface Skill {
  name: string;
  description: string;
  triggers: string[];
  instructions: string;
}

/** Those in the library's `skills/`. One that cannot be read costs only itself. */
export function readSkills({ root }: Library): { skills: Skill[]; problems: string[] } {
  const skills: Skill[] = [];
  const problems: string[] = [];
  const folder = join(root, 'skills');
  const names = entriesOf(folder).flatMap((entry) => (entry.isFile() ? [] : entry.name));
  for (const name of names.sort()) {
    try {
      const file = entriesOf(join(folder, name)).find((entry) => /^skill\.md$/i.test(entry.name));
      if (!file) continue;
      const path = realpathSync(join(folder, name, file.name));
      // A link can arrive by sync, and would hand out any file on this machine.
      if (!isWithin(join(realpathSync(root), 'skills'), path)) throw coded('skillLinksOut');
      if (statSync(path).size > LARGEST_SKILL) throw coded('skillTooLarge');
      const bytes = readFileSync(path);
      skills.push(parseSkill(decodeText(bytes), name));
    } catch (error) {
      problems.push(`skills/${name} was skipped. ${errorMessage(error)}`);
    }
  }
  return { skills, problems };
}

export function parseSkill(saved: string, folder: string): Skill {
  const text = saved.replaceAll('\r\n', '\n');
  const [whole = '', front = ''] = FRONT_MATTER.exec(text) ?? [];
  // People write "description: Use when: …", which is not YAML. Then each line is taken as it stands.
  const [error, yaml] = attempt(() => parse(front, { schema: 'failsafe', logLevel: 'error' }));
  const lines = [...front.matchAll(/^\s*(\w+):(.*)/gm)].map(([, key, value]) => [key, value]);
  const fields = asRecord(error ? Object.fromEntries(lines) : yaml);
  const triggers = [fields.triggers ?? asRecord(fields.metadata).triggers].flat();
  return {
    name: asText(fields.name)?.trim() || folder,
    description: asText(fields.description)?.trim() ?? '',
    triggers: triggers.flatMap((each) => asText(each)?.split(',') ?? []).map((each) => each.trim()),
    instructions: text.slice(whole.length).trim(),
  };
}

/** The best first, by shared words alone. Of two with one name, only the first is considered. */
export function matchSkills(skills: Skill[], intent: string): (Skill & { score: number })[] {
  const asked = tellingWords(intent);
  const overlap = (text: string): number => {
    const words = tellingWords(text);
    return (2 * intersection(asked, words).length) / (asked.length + words.length || 1);
  };
  const spelling = (text: string): string => wordsIn(text).map(fold).join(' ');
  return uniqBy(skills, ({ name }) => name)
    .map((skill) => {
      const isNamed = spelling(intent) !== '' && spelling(skill.name) === spelling(intent);
      const best = [skill.name, ...skill.triggers].reduce((most, each) => Math.max(most, overlap(each)), 0);
      const score = isNamed ? 2 : best + Math.min(0.5, overlap(skill.description));
      return { ...skill, score: Math.round(score * 100) / 100 };
    })
    .filter(({ score }) => score >= LEAST_SCORE)
    .sort((a, b) => b.score - a.score);
}

function tellingWords(text: string): string[] {
  const words = wordsIn(text).map(fold);
  return uniq(
    words.flatMap((word) => (isUnspaced(word) ? pairsOf(word) : STOP_WORDS.has(word) ? [] : stemOf(word))),
  );
}
