// Keeps down what is loaded before the window and the command can answer.
import { build, type Plugin, type Rolldown } from 'vite';

/** One flat folder, so that any chunk finds a worker beside itself. */
function programs(input: Record<string, string>, prefix = ''): Rolldown.RolldownOptions {
  return {
    input,
    // It finds its native files, and a script that tries them, beside its own.
    external: ['node-llama-cpp'],
    output: { format: 'es', entryFileNames: '[name].js', chunkFileNames: `${prefix}[name]-[hash].js` },
  };
}

/**
 * The main process, with what it needs for the first window in one file. `entry.ts` loads that once the compile
 * cache is on, so its own few imports are kept out. So are the languages.
 */
export function mainProcess(folder: string): Rolldown.RolldownOptions {
  const options = programs({ main: `${folder}/entry.ts`, app: `${folder}/main.ts` });
  const groups: Rolldown.CodeSplittingGroup[] = [
    { name: 'entry', test: /(system\/home|after-start)\.ts$/ },
    { name: 'start', tags: ['$initial'], test: (id) => !/\/entry\.ts$|@orama|chrono-node/.test(id) },
  ];
  return { ...options, output: { ...options.output, codeSplitting: { groups } } };
}

/**
 * Adds programs that run without Electron, in a bundle of their own. Sharing chunks with other programs would
 * cut each into dozens of files, and every file costs a start a third of a millisecond.
 */
export function bundledApart(name: string, input: Record<string, string>): Plugin {
  return {
    name: `bundle-${name}`,
    async buildStart() {
      const { output } = (await build({
        configFile: false,
        logLevel: 'warn',
        plugins: [languagesApart(`${name}-`)],
        ssr: { noExternal: true },
        build: { ssr: true, target: 'node24', write: false, rolldownOptions: programs(input, `${name}-`) },
      })) as Rolldown.RolldownOutput;
      for (const file of output.filter((each) => each.type === 'chunk')) {
        for (const id of file.moduleIds) this.addWatchFile(id);
        this.emitFile({ type: 'prebuilt-chunk', fileName: file.fileName, code: file.code });
      }
    },
  };
}

/** Search loads a language with `require` when it meets it. Left inline, they would be a megabyte to read at each start. */
export function languagesApart(prefix = ''): Plugin {
  return {
    name: 'languages-apart',
    enforce: 'pre',
    resolveId: {
      filter: { id: /^(@orama|chrono-node)\// },
      handler(id, _importer, { kind }) {
        if (kind !== 'require-call') return null;
        const fileName = `${prefix}${id.replace('@', '').replaceAll('/', '-')}.js`;
        this.emitFile({ type: 'chunk', id, fileName, preserveSignature: 'strict' });
        return { id: `./${fileName}`, external: true };
      },
    },
  };
}
