// Prints the files under a folder that match a pattern, a line each. The index's text is compressed, so this looks
// inside that too. It is a program of its own, since reading a database in a process releases that one's locks.
const { readdirSync, readFileSync } = require('node:fs');
const { join, relative, sep } = require('node:path');
const { DatabaseSync } = require('node:sqlite');
const { zstdDecompressSync } = require('node:zlib');

const ZSTD = Buffer.from('28b52ffd', 'hex');
const [folder, source] = process.argv.slice(2);
const pattern = RegExp(source, 'i');

/** Files come and go, and a database or a frame may be torn. */
function orNothing(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** As they are, as UTF-16, or in any compressed frame among them, such as one in a page that is no longer used. */
function holds(bytes) {
  if (pattern.test(bytes.toString('latin1').replaceAll('\0', ''))) return true;
  for (let at = bytes.indexOf(ZSTD); at >= 0; at = bytes.indexOf(ZSTD, at + 1))
    if (pattern.test(orNothing(() => zstdDecompressSync(bytes.subarray(at))) ?? '')) return true;
  return false;
}

/** A long text is spread over several pages, and a word is stored without the start that it shares with the last. */
function indexHolds(path) {
  const index = new DatabaseSync(path, { readOnly: true });
  const values = (sql) => index.prepare(sql).all().flatMap(Object.values);
  return [...values('SELECT * FROM bodies'), ...values('SELECT DISTINCT term FROM vocabulary')].some(
    (value) => holds(Buffer.from(typeof value === 'number' ? '' : value)),
  );
}

function* filesIn(path) {
  for (const entry of orNothing(() => readdirSync(path, { withFileTypes: true })) ?? []) {
    if (entry.isDirectory()) yield* filesIn(join(path, entry.name));
    else if (entry.isFile() && !entry.name.endsWith('-shm')) yield join(path, entry.name);
  }
}

for (const path of filesIn(folder)) {
  const isIndex = /index\.sqlite(\.\d+)?$/.test(path);
  if (orNothing(() => holds(readFileSync(path)) || (isIndex && indexHolds(path))))
    console.log(relative(folder, path).replaceAll(sep, '/'));
}
