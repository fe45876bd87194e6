import { type AgentTurn, byDayAndProject, describeTurns, describeUse } from '#shared/activity';
import { localTime } from '#shared/base/text';
import { agentLabel } from '#shared/chat/agents';
import { listTurns } from '../../store/index/turns';
import type { BrowseOptions } from './browse';
import { openLibrary } from './open-library';
import { printResult, warn } from './output';

export async function activityCommand(options: BrowseOptions): Promise<void> {
  const turns = listTurns((await openLibrary()).index, options, options.limit);
  const describeDay = ([day, projects]: ReturnType<typeof byDayAndProject>[number]): string =>
    [
      day,
      ...projects.flatMap(([project, own]) => [
        `  ${project}: ${describeTurns(own)}`,
        ...own.flatMap(linesOf),
      ]),
    ].join('\n');
  printResult(options, turns, () => byDayAndProject(turns).map(describeDay).join('\n\n'));
  if (options.json) return;
  if (turns.length === 0) warn('No coding agent was asked anything.');
  else if (!turns.some(({ actions, tokens }) => actions + tokens > 0))
    warn('Only words were saved. To see what was done, run "backscroll capture enable TOOL --keep actions".');
}

function linesOf(turn: AgentTurn): string[] {
  const { id, time, agent, asked, changed, failed } = turn;
  const details = [changed.length > 0 && `Changed ${changed.join(', ')}`, ...failed, describeUse([turn])];
  return [
    `    ${localTime(time).slice(11, 16)}  ${id.slice(0, 8)}  ${agentLabel(agent)}: ${asked}`,
    ...details.filter(Boolean).map((line) => `           ${line}`),
  ];
}
