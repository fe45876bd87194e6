import { join, resolve } from 'node:path';
import { chunk, difference } from 'es-toolkit';
import { allEnded } from '#shared/base/async';
import { errorCode, errorMessage } from '#shared/base/errors';
import type { ExportProgress, ExportReport } from '#shared/export';
import { withActionsInText } from '../../formats/writers/actions';
import { everyId } from '../../store/index/list';
import { attachmentIfAny } from '../../store/library/attachments';
import type { Library } from '../../store/library/library';
import { reconcile } from '../../store/library/reconcile';
import { readChat } from '../../store/library/save';
import { privacyOf, privateIds } from '../../store/privacy/privacy';
import { seenBy } from '../../store/privacy/visibility';
import { destinationFor, type Format } from './destination';
import { OutputFolder } from './output-folder';

/** Every later chat would fail in the same way. */
const FATAL = new Set<string | undefined>(['ENOSPC', 'EDQUOT', 'EROFS']);

export interface ExportOptions {
  signal?: AbortSignal;
  onProgress?: (progress: ExportProgress) => void;
}

export interface ExportRequest {
  /** Left out, every chat that is not private. */
  ids?: string[];
  includePrivate?: boolean;
  /** What coding agents did, as well as what they said. */
  includeActions?: boolean;
  format: Format;
  out: string;
}

/** Writes chats to a folder. A chat that fails is reported, and costs only itself. */
export async function exportChats(
  library: Library,
  { ids, includePrivate, includeActions, format, out }: ExportRequest,
  { signal, onProgress }: ExportOptions = {},
): Promise<ExportReport> {
  if (!ids) await reconcile(library);
  const folder = await OutputFolder.open(resolve(out), library);
  const destination = await destinationFor(format, folder);
  const leftOut = ids || includePrivate ? [] : privateIds(library);
  const chosen = ids ? [...new Set(ids)] : difference(everyId(library.index), leftOut);
  const unreadable = ids ? [] : library.index.unreadableFiles();
  const report: ExportReport = {
    exported: 0,
    path: folder.path,
    failed: unreadable.map(({ path, problem }) => ({ source: path, reason: problem })),
    cancelled: false,
    ...(leftOut.length > 0 && { leftOut: leftOut.length }),
  };

  async function exportOne([done, id]: [number, string]): Promise<void> {
    report.cancelled = signal?.aborted ?? false;
    if (report.cancelled) return;
    onProgress?.({ done, total: chosen.length });
    let source = id;
    try {
      const chat = seenBy(
        library,
        includeActions ? 'page-with-actions' : 'page',
        await readChat(library, id),
      );
      if (format !== 'json') chat.messages = chat.messages.map(withActionsInText);
      // It may have been marked since the export began.
      if (!ids && !includePrivate && privacyOf(library).covers(chat)) {
        report.leftOut = (report.leftOut ?? 0) + 1;
        return;
      }
      source = chat.title;
      const place = await destination.add(chat, (file) => attachmentIfAny(library, id, file));
      report.exported++;
      if (chosen.length === 1) report.path = join(folder.path, place);
    } catch (error) {
      if (FATAL.has(errorCode(error))) throw error;
      report.failed.push({ source, reason: errorMessage(error) });
    }
  }
  for (const some of chunk([...chosen.entries()], destination.atOnce ?? 1)) {
    if (report.cancelled) break;
    await allEnded(some.map(exportOne));
  }
  await destination.finish?.();
  await folder.sync();
  return report;
}
