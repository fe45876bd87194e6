import { hash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { coded } from '#shared/base/errors';
import { makeFolder } from '../../system/files';
import { renameSync, rmSync } from '../../system/held-files';
import { outputOf, type RunningGit, runGit, startGit } from './git';

const PATIENCE_MS = 120_000;
const FETCHED = 'refs/remotes/main';
export const OUTGOING = 'refs/outgoing';

/** The remote's plain files, by path, as git's ids for their contents. */
export type RemoteTree = Map<string, string>;

export function blobId(bytes: Buffer): string {
  return hash('sha1', Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));
}

/**
 * A bare repository outside the library. With no work tree, no filter, line-ending rule or link can touch
 * a file. Only the holder of the sync lock opens it.
 */
export class Repository implements AsyncDisposable {
  private reader?: RunningGit & { chunks: AsyncIterator<Buffer> };
  private writer?: RunningGit;

  private constructor(readonly folder: string) {}

  static async open(folder: string): Promise<Repository> {
    if (!existsSync(folder)) {
      const unfinished = `${folder}.new`;
      rmSync(unfinished, { recursive: true, force: true });
      await makeFolder(unfinished);
      await runGit(unfinished, ['init', '--bare', '--template=', '--object-format=sha1']);
      renameSync(unfinished, folder);
    }
    // Ours is the only git at work here, so any lock was left by one that was killed.
    for (const path of readdirSync(folder, { recursive: true, encoding: 'utf8' }))
      if (/\.(lock|keep)$/.test(path)) rmSync(join(folder, path), { force: true });
    return new Repository(folder);
  }

  /** Returns the remote's newest commit, if it has one. */
  async fetch(remote: string): Promise<string | undefined> {
    // With a pattern, an empty remote is no error.
    const branch = `+refs/heads/main*:${FETCHED}*`;
    await this.online(['fetch', '--prune', '--no-tags', '--keep'], remote, branch);
    return (
      (await runGit(this.folder, ['for-each-ref', '--format=%(objectname)', FETCHED])).trim() || undefined
    );
  }

  async push(remote: string, commit: string): Promise<void> {
    // A remote in a folder is served by this machine's git, which would run the user's global hooks.
    const isHere = isAbsolute(remote) || remote.startsWith('file:');
    const server = isHere ? ['--receive-pack=git -c core.hooksPath=hooks receive-pack'] : [];
    await this.online(
      ['push', '--no-signed', '--no-follow-tags', ...server],
      remote,
      `${commit}:refs/heads/main`,
    );
    await runGit(this.folder, ['update-ref', FETCHED, commit]);
    if (isAbsolute(remote)) await adoptMain(remote);
  }

  async isAncestor(earlier: string | undefined, later: string | undefined): Promise<boolean> {
    if (!earlier || !later) return false;
    if (earlier === later) return true;
    return runGit(this.folder, ['merge-base', '--is-ancestor', earlier, later]).then(
      () => true,
      () => false,
    );
  }

  /** Links and submodules are left out. */
  async tree(commit: string | undefined): Promise<RemoteTree> {
    const listing = commit ? await runGit(this.folder, ['ls-tree', '-r', '-z', '--full-tree', commit]) : '';
    const tree: RemoteTree = new Map();
    for (const entry of listing.split('\0')) {
      const [, blob, path] = /^100\d{3} blob (\w+)\t(.+)$/s.exec(entry) ?? [];
      if (blob && path) tree.set(path, blob);
    }
    return tree;
  }

  /** One at a time. */
  async read(blob: string): Promise<Buffer> {
    if (!this.reader) {
      const git = startGit(this.folder, ['cat-file', '--batch']);
      this.reader = { ...git, chunks: git.child.stdout[Symbol.asyncIterator]() };
    }
    const { child, chunks } = this.reader;
    const next = async (): Promise<Buffer> => {
      const { value, done } = await chunks.next();
      if (done) throw coded('gitStopped');
      return value;
    };
    child.stdin.write(`${blob}\n`);
    let first = await next();
    while (!first.includes('\n')) first = Buffer.concat([first, await next()]);
    const start = first.indexOf('\n') + 1;
    const size = Number(first.toString('latin1', 0, start).split(' ')[2]);
    if (Number.isNaN(size)) throw coded('gitLostObject');
    const parts = [first];
    for (let length = first.length; length <= start + size; length += parts.at(-1)?.length ?? 0)
      parts.push(await next());
    return Buffer.concat(parts).subarray(start, start + size);
  }

  /** Stores a file's content for the next `commit`. */
  async add(bytes: Buffer): Promise<void> {
    await this.feed(Buffer.concat([Buffer.from(`blob\ndata ${bytes.length}\n`), bytes]));
  }

  /** Always straight on top of the remote's, so that no commit from an earlier attempt is ever pushed. */
  async commit(parent: string | undefined, changes: Map<string, string | null>): Promise<string> {
    const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
    const lines = [
      `reset ${OUTGOING}`,
      `commit ${OUTGOING}`,
      'mark :1',
      `committer Backscroll <backscroll@localhost> ${Math.floor(Date.now() / 1000)} +0000`,
      'data 4\nSync',
      ...(parent ? [`from ${parent}`] : []),
      ...[...changes].map(([path, blob]) =>
        blob ? `M 100644 ${blob} ${quoted(path)}` : `D ${quoted(path)}`,
      ),
    ];
    await this.feed(Buffer.from(`${lines.join('\n')}\n\nget-mark :1\n`));
    return (await this.finishWriting()).trim();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.reader?.child.stdin.end();
    this.reader?.child.stdout.destroy();
    await Promise.allSettled([this.reader?.finished, this.finishWriting()]);
  }

  private async feed(bytes: Buffer): Promise<void> {
    this.writer ??= startGit(this.folder, ['fast-import', '--quiet', '--force']);
    const { stdin } = this.writer.child;
    await new Promise((resolve) => stdin.write(bytes, resolve));
  }

  private async finishWriting(): Promise<string> {
    const { writer } = this;
    this.writer = undefined;
    return writer ? outputOf(writer) : '';
  }

  private async online(command: string[], remote: string, refspec: string): Promise<void> {
    const args = [...command, '--progress', '--recurse-submodules=no', '--', remote, refspec];
    await runGit(this.folder, args, { patienceMs: PATIENCE_MS });
  }
}

/** Hosts make the first branch pushed their default. Without that, a clone of a folder would look empty. */
async function adoptMain(remote: string): Promise<void> {
  await runGit(remote, ['rev-parse', '--verify', 'HEAD'])
    .catch(() => runGit(remote, ['symbolic-ref', 'HEAD', 'refs/heads/main']))
    .catch(() => {});
}
