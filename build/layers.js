// Checks that imports point one way, as docs/architecture.md describes, and that the store keeps its secrets.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** Each may import only those before it. */
const ORDERS = [
  ['system', 'store', 'formats', 'models', 'search', 'features', 'hosts'].map((name) => `electron/${name}`),
  ['ui', 'state', 'features', 'app'].map((name) => `renderer/${name}`),
];

/** SQL, the library's folder, and its lock other than through `locked`. */
const STORE_ONLY =
  /\b(SELECT .* FROM|INSERT INTO|DELETE FROM)\b|\bindex\.(all|get|run|columns|exec|transaction)\b|[lL]ibrary\.(root|lock|keeper)\b|\broot\b[^}\n]*\}(: (Library|Locked)| = [\w.]*library;)/;

/** On Windows these fail while anything has the file open. */
const IMPATIENT = /import \{[^}]*\b(rename|rm)(Sync)?\b[^}]*\} from 'node:fs/;

/** Reading another program's database is its format's job. */
const READS_A_DATABASE = ['electron/formats/agents/opencode.ts', 'electron/formats/terminal/llm.ts'];

const sources = ['shared', 'electron', 'renderer']
  .flatMap((top) =>
    readdirSync(top, { recursive: true, encoding: 'utf8' }).map(
      (path) => `${top}/${path.replaceAll('\\', '/')}`,
    ),
  )
  .filter((path) => /\.tsx?$/.test(path) && !/\.test\.tsx?$|test-support\.ts$/.test(path));

/** @type {string[]} */
const faults = [];
/** @type {Map<string, Map<string, string>>} By folder, those beside it that it imports, each with an example. */
const imports = new Map();

for (const file of sources) {
  const text = readFileSync(file, 'utf8');
  const checked = READS_A_DATABASE.includes(file) ? text.replaceAll('SELECT ', '') : text;
  const [secret] = (/^electron\/(?!store\/|system\/)/.test(file) && STORE_ONLY.exec(checked)) || [];
  if (secret) faults.push(`${file}: only store/ may know "${secret}".`);
  if (/^electron\/(store|models|features)\//.test(file) && IMPATIENT.test(text))
    faults.push(`${file}: take rename and rm from system/held-files.ts, whose versions wait.`);
  for (const [, name = ''] of text.matchAll(/(?:from |import\(|^import )'(\.[^']*)'/gm)) {
    const path = posix.join(posix.dirname(file), name);
    const target = ['.ts', '.tsx'].map((ending) => path + ending).find(existsSync);
    if (!target || posix.dirname(target) === posix.dirname(file)) continue;
    const [from, to] = whereTheyPart(file, target);
    imports.set(from, (imports.get(from) ?? new Map()).set(to, `${file} imports ${target}`));
    if (ORDERS.some((order) => order.includes(from) && order.indexOf(to) > order.indexOf(from)))
      faults.push(`${file} imports ${target}, which is in a later layer.`);
  }
}

for (const [from, targets] of imports) {
  for (const [to, example] of targets) {
    // A set is walked as it grows.
    const reached = new Set([to]);
    for (const folder of reached) for (const next of imports.get(folder)?.keys() ?? []) reached.add(next);
    if (reached.has(from)) faults.push(`${from} and ${to} are in a circle: ${example}.`);
  }
}

for (const fault of faults) console.error(fault);
console.log(`${sources.length} files, ${faults.length} against the layers.`);
process.exitCode = faults.length > 0 ? 1 : 0;

/**
 * The two folders at the first level where the paths differ. A folder's own files count as one, such as `store/*`.
 * @param {string} one
 * @param {string} other
 * @returns {[string, string]}
 */
function whereTheyPart(one, other) {
  const [a = [], b = []] = [one, other].map((path) => [...path.split('/').slice(0, -1), '*']);
  const depth = a.findIndex((part, at) => part !== b[at]) + 1;
  return [a.slice(0, depth).join('/'), b.slice(0, depth).join('/')];
}
