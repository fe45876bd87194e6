import { stem } from 'porter2';

const listOf = (text: string): string[] => text.trim().split(/\s+/);

export const QUESTION_WORDS = new Set(listOf('what when where which who whom whose why how did'));

/** Words that say little about what is wanted. They are indexed, so phrases can hold them. */
export const STOP_WORDS = new Set([
  ...QUESTION_WORDS,
  ...listOf(`
    a about after again all also am an and any are as at be because been before being between both but by can
    could d do does doing don during each for from had has have having he her hers herself him himself his i if
    in into is it its ll m me might my myself of on or our re s she should so some such t than that the their
    them themselves then there these they this those to too us ve very was we were while will with would you your`),
]);

/** Forms that a stemmer cannot reach, each list starting with the plain one. Ambiguous ones are left out. */
const IRREGULAR = listOf(`
  become,became begin,began,begun break,broke,broken bring,brought build,built buy,bought catch,caught
  child,children choose,chose,chosen come,came deal,dealt die,dying draw,drew,drawn drink,drank
  drive,drove,driven eat,ate,eaten fall,fell,fallen feed,fed feel,felt fight,fought find,found fly,flew,flown
  foot,feet forget,forgot,forgotten freeze,froze,frozen get,got,gotten give,gave,given go,goes,went,gone
  grow,grew,grown hear,heard hide,hid,hidden hold,held index,indices keep,kept know,knew,known lead,led
  learn,learnt lie,lying lose,lost make,made man,men mean,meant meet,met mouse,mice pay,paid ride,rode,ridden
  run,ran say,said see,saw,seen seek,sought sell,sold send,sent shoot,shot show,shown sing,sang,sung sit,sat
  sleep,slept speak,spoke,spoken spend,spent stand,stood steal,stole,stolen swim,swam take,took,taken
  teach,taught tell,told think,thought throw,threw,thrown tooth,teeth understand,understood wake,woke
  wear,wore,worn win,won woman,women write,wrote,written`).map((forms) => forms.split(','));

const PLAIN_FORMS = new Map(
  IRREGULAR.flatMap(([plain = '', ...forms]) => forms.map((form) => [form, plain] as const)),
);
const FORMS_OF_STEM = new Map(IRREGULAR.map(([plain = '', ...forms]) => [stem(plain), forms]));

const ENDINGS = listOf('e y s es ies ed ied ing ings ly ation ations ion ions ment ments');

/** What the forms of a folded word have in common: "run" for "running" and "ran". */
export function stemOf(word: string): string {
  return /^[a-z]{3,30}$/.test(word) ? stem(PLAIN_FORMS.get(word) ?? word) : word;
}

/** Every word with this stem starts with one of these. */
export function beginningsOf(wordStem: string): string[] {
  return [wordStem.replace(/(?<=..)[eily]$/, ''), ...(FORMS_OF_STEM.get(wordStem) ?? [])];
}

/** The usual forms of a word, for where the index has words but no stems. */
export function formsOf(word: string): string[] {
  const wordStem = stemOf(word);
  const bases = [wordStem, wordStem + wordStem.slice(-1), ...beginningsOf(wordStem)];
  const forms = bases.flatMap((base) => ['', ...ENDINGS].map((ending) => base + ending));
  return [...new Set([word, ...forms])].filter((form) => stemOf(form) === wordStem);
}

/** With only these beside a date, as in "what did I ask yesterday?", it is the date that is asked for. */
export const CONVERSING = new Set(listOf('ask chat conversation discuss say talk tell').map(stemOf));
