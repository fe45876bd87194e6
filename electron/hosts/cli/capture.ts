import { errorCode, errorMessage } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import {
  type CaptureTool,
  describeAbsent,
  describeMadePrivate,
  describeSupport,
  isHookMissing,
  isPresent,
  type ToolStatus,
} from '#shared/capture';
import type { Keep } from '#shared/chat/actions';
import { agentLabel } from '#shared/chat/agents';
import { describeImport } from '#shared/import-report';
import { capturePass, takeMadePrivate } from '../../features/capture/pass';
import { readCaptureSettings } from '../../features/capture/settings';
import { captureStatus } from '../../features/capture/status';
import {
  countHoldingMore,
  disableCapture,
  enableCapture,
  leaveOut,
  levelOf,
  trimToLevel,
} from '../../features/capture/switches';
import type { Library } from '../../store/library/library';
import { openLibrary } from './open-library';
import type { Printing } from './output';
import { printResult, reportFailures, warn } from './output';

export async function statusCommand(options: Printing): Promise<void> {
  const statuses = await captureStatus(await openLibrary());
  printResult(options, statuses, () =>
    [...statuses.filter(isPresent).map(describeTool), describeAbsent(statuses)].join('\n\n').trim(),
  );
}

export async function enableCommand(
  tool: CaptureTool,
  options: Printing & { leaveOut?: string[]; include?: string[]; keep?: Keep },
): Promise<void> {
  const library = await openLibrary();
  if (options.include) await leaveOut(library, options.include, false);
  if (options.leaveOut) await leaveOut(library, options.leaveOut, true);
  await enableCapture(library, tool, options.keep).catch(warnOfHook);
  await runPass(library, options, `Capture is on for ${agentLabel(tool)}: `);
  const holding = options.keep ? countHoldingMore(library, tool) : 0;
  if (holding > 0)
    warn(
      `More than that is still in ${plural(holding, 'saved chat')}. To erase it, run "backscroll capture trim ${tool}".`,
    );
}

export async function trimCommand(tool: CaptureTool, options: Printing): Promise<void> {
  const library = await openLibrary();
  const [keep, trimmed] = [levelOf(library, tool), await trimToLevel(library, tool)];
  printResult(options, { tool, keep, trimmed }, () => `Cut ${plural(trimmed, 'chat')} down to ${keep}.`);
}

export async function disableCommand(tool: CaptureTool, options: Printing): Promise<void> {
  await disableCapture(await openLibrary(), tool).catch(warnOfHook);
  const describe = (): string => `Capture is off for ${agentLabel(tool)}. The chats that it saved are kept.`;
  printResult(options, { tool, enabled: false }, describe);
}

export async function runCommand(options: Printing): Promise<void> {
  const library = await openLibrary();
  if (Object.keys(readCaptureSettings(library.home).tools).length === 0)
    warn('Capture is off for every tool. Turn it on with "backscroll capture enable TOOL".');
  await runPass(library, options);
}

async function runPass(library: Library, options: Printing, opening = ''): Promise<void> {
  const report = await capturePass(library);
  const madePrivate = takeMadePrivate(library);
  if (madePrivate > 0) {
    report.madePrivate = madePrivate;
    warn(`${describeMadePrivate(madePrivate)}. See "backscroll capture status".`);
  }
  const { ignored, cancelled, ...counts } = report;
  reportFailures(report.failed);
  printResult(options, counts, () => `${opening}${describeImport(report)}.`);
}

/** Capture itself was switched, though the tool's settings could not be changed. */
function warnOfHook(error: unknown): void {
  if (!['hookNotAdded', 'hookNotRemoved'].includes(errorCode(error) ?? '')) throw error;
  warn(errorMessage(error));
  process.exitCode = 1;
}

function describeTool(status: ToolStatus): string {
  const { tool, found, enabled, path, sessions, chats, lastSaved, folders, problems, madePrivate } = status;
  const heading = `${agentLabel(tool)} (${tool}): ${enabled ? `on, keeping ${status.keep}` : 'off'}`;
  const last = lastSaved ? `, the last at ${new Date(lastSaved).toLocaleString()}` : '';
  const lines = [
    found ? `${plural(sessions, 'session')} in ${path}` : `Not found at ${path}`,
    `${plural(chats, 'chat')} saved${last}`,
    isHookMissing(status)
      ? `A hook is missing. Add it with "backscroll capture enable ${tool}"`
      : describeSupport(status),
    ...folders.map(
      (each) => `${String(each.sessions).padStart(5)}  ${each.path}${each.leftOutBy ? ' (left out)' : ''}`,
    ),
    ...(madePrivate.length > 0 ? [`${describeMadePrivate(madePrivate.length)}:`] : []),
    ...madePrivate.map(({ id, title }) => `  ${id}  ${title}`),
    ...problems.map(({ source, reason }) => `${source}: ${reason}`),
  ];
  return [heading, ...lines].join('\n  ');
}
