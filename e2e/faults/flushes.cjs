// Loaded before the victim. Once told to, it notes all that is on disk, and then what each flush adds: a file's
// bytes, or a folder's names. That is all that a power cut must keep. It needs Linux's /proc.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const { join } = require('node:path');

process.once('watch-flushes', ({ journal, roots, unwatched, ignoring }) => {
  const pinned = new Set();
  const write = (entry) => fs.appendFileSync(journal, `${JSON.stringify(entry)}\n`);

  /** Each is kept open, so that its number is never given to another file. */
  function identify(path) {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (stats && !pinned.has(stats.ino)) fs.openSync(path, 'r');
    pinned.add(stats?.ino);
    return stats && { id: stats.ino, isFolder: stats.isDirectory() };
  }

  function stateOf(path) {
    const { id, isFolder } = identify(path);
    if (!isFolder) return { id, bytes: fs.readFileSync(path, 'base64') };
    const names = fs.readdirSync(path).filter((name) => !RegExp(unwatched).test(name));
    return { id, entries: Object.fromEntries(names.map((name) => [name, identify(join(path, name))])) };
  }

  function noteAll(path) {
    const state = stateOf(path);
    write(state);
    for (const [name, entry] of Object.entries(state.entries ?? {})) if (entry) noteAll(join(path, name));
  }

  /** A flush covers what was there when it began, and counts once it has ended. */
  function begin(descriptor) {
    const path = `/proc/self/fd/${descriptor}`;
    // Reading a database would release its locks.
    if (RegExp(unwatched).test(fs.readlinkSync(path))) return () => {};
    const state = stateOf(path);
    return () => ignoring !== (state.entries ? 'folders' : 'files') && write(state);
  }

  for (const root of roots) noteAll(root);
  onFlush = begin;
});

// After a power cut, the computer has only just started.
if (process.env.JUST_STARTED) require('node:os').uptime = process.uptime;

let onFlush = () => () => {};
const { fsync, fsyncSync } = fs;
fs.fsync = (descriptor, done) => {
  const end = onFlush(descriptor);
  fsync(descriptor, (error) => {
    if (!error) end();
    done(error);
  });
};
fs.fsyncSync = (descriptor) => {
  const end = onFlush(descriptor);
  fsyncSync(descriptor);
  end();
};
syncBuiltinESMExports();
