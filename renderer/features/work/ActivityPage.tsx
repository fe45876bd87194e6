import { type ReactElement, type ReactNode, useState } from 'react';
import { type AgentTurn, byDayAndProject, describeTurns, describeUse } from '#shared/activity';
import { agentLabel, CODING_AGENTS } from '#shared/chat/agents';
import { fileName } from '#shared/chat/describe-actions';
import { runCommand } from '../../state/commands';
import { openChat } from '../../state/open-chat';
import { useAnswer, useOutcome } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { clockTime } from '../../ui/dates';
import { Menu, MenuItem } from '../../ui/Menu';
import { Scrolling } from '../../ui/Parts';
import { Problem } from '../../ui/Problem';
import { CHOSEN, IDLE } from '../search/SearchChips';

const AT_ONCE = 100;
const MOST_FILES = 6;
const MOST_FAILURES = 3;

const fullDay = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' });

/** The page takes the place of the message box, which had it. */
const takeKeyboard = (page: HTMLElement | null): void => page?.focus();

export default function ActivityPage(): ReactElement {
  const [asked, setAsked] = useState<{ project?: string; agent?: string; limit: number }>({ limit: AT_ONCE });
  const { value, problem } = useOutcome('work.activity', asked, 'library.changed');
  const labels = useAnswer('library.labels', undefined, 'library.changed');
  const { turns = [], hasEarlier } = value ?? {};
  const agents = labels?.agents.filter(({ name }) => CODING_AGENTS.some((agent) => agent === name));
  const isFiltered = Boolean(asked.project ?? asked.agent);
  const setUp = (
    <Button look="link" className="underline" onClick={() => runCommand('import-page')}>
      Set up capture
    </Button>
  );
  function filter(field: 'project' | 'agent', label: string, all: { name: string }[] = []): ReactNode {
    const chosen = asked[field];
    const nameOf = (name: string): string => (field === 'agent' ? agentLabel(name) : name);
    const choose = (name?: string): void => setAsked({ ...asked, [field]: name, limit: AT_ONCE });
    const trigger = (
      <button
        type="button"
        aria-label={chosen && `${label}: ${nameOf(chosen)}`}
        className={chosen ? CHOSEN : IDLE}
      >
        <span className="max-w-44 truncate">{chosen ? nameOf(chosen) : label}</span>
      </button>
    );
    return (
      (chosen || all.length > 0) && (
        <Menu trigger={trigger}>
          {chosen && <MenuItem onClick={() => choose()}>Any {label.toLowerCase()}</MenuItem>}
          {all.map(({ name }) => (
            <MenuItem key={name} onClick={() => choose(name)}>
              {nameOf(name)}
            </MenuItem>
          ))}
        </Menu>
      )
    );
  }

  return (
    <Scrolling
      ref={takeKeyboard}
      aria-label="Activity"
      className="min-h-0 flex-1 focus-visible:-outline-offset-2 focus-visible:outline-accent/50"
    >
      <div className="column flex flex-col gap-6 py-5">
        <Problem text={problem} />
        {(turns.length > 0 || isFiltered) && (
          <div className="flex gap-1.5">
            {filter('agent', 'Source', agents)}
            {filter('project', 'Project', labels?.projects)}
          </div>
        )}
        {value && turns.length === 0 && (
          <p className="text-muted">
            {isFiltered ? (
              'No coding agent was asked anything here.'
            ) : (
              <>What your coding agents do will show here. {setUp}</>
            )}
          </p>
        )}
        {turns.length > 0 && !turns.some(({ actions, tokens }) => actions + tokens > 0) && (
          <p className="text-muted">
            Only the words of these were saved. To see what was done, keep actions too. {setUp}
          </p>
        )}
        {byDayAndProject(turns).map(([day, projects]) => (
          <section
            key={day}
            className="flex flex-col gap-3 [contain-intrinsic-size:auto_40rem] [content-visibility:auto]"
          >
            <div className="flex items-baseline justify-between gap-3">
              <h2 className="text-body font-semibold">{fullDay.format(new Date(`${day}T00:00`))}</h2>
              {projects.length > 1 && (
                <p className="text-xs text-muted">{describeUse(projects.flatMap(([, own]) => own))}</p>
              )}
            </div>
            {projects.map(([project, own]) => (
              <div key={project} className="overflow-hidden rounded-xl border">
                <div className="flex flex-wrap items-baseline justify-between gap-x-3 bg-sidebar px-4 py-2">
                  <h3 className="truncate font-medium">{project}</h3>
                  <p className="text-xs text-muted">{describeTurns(own)}</p>
                </div>
                <ol>
                  {own.map((turn) => (
                    <Turn key={turn.id + turn.message} turn={turn} />
                  ))}
                </ol>
              </div>
            ))}
          </section>
        ))}
        {hasEarlier && (
          <Button
            className="self-center"
            onClick={() => setAsked({ ...asked, limit: turns.length + AT_ONCE })}
          >
            Show earlier days
          </Button>
        )}
      </div>
    </Scrolling>
  );
}

const more = ({ length }: unknown[], shown: number): string =>
  length > shown ? ` and ${length - shown} more` : '';

function Turn({ turn }: { turn: AgentTurn }): ReactElement {
  const { id, message, time, agent, asked, changed, failed } = turn;
  return (
    <li className="border-t">
      <button
        type="button"
        className="flex w-full items-baseline gap-3 px-4 py-2.5 text-left -outline-offset-2 hover:bg-hover"
        onClick={() => openChat({ chat: id }, { message, words: [] })}
      >
        <span className="w-14 shrink-0 text-xs whitespace-nowrap text-muted tabular-nums">
          {clockTime(time)}
        </span>
        <span className="flex min-w-0 flex-1 flex-col gap-0.5 text-xs">
          <span dir="auto" className="line-clamp-2 text-sm wrap-anywhere">
            {asked}
          </span>
          {changed.length > 0 && (
            <span title={changed.join('\n')} className="wrap-anywhere">
              <span className="text-muted">Changed </span>
              {changed.slice(0, MOST_FILES).map(fileName).join(', ')}
              {more(changed, MOST_FILES)}
            </span>
          )}
          {[...new Set(failed)].slice(0, MOST_FAILURES).map((line, at, shown) => (
            <span key={line} className="truncate text-danger">
              {line}
              {at === shown.length - 1 && more(failed, shown.length)}
            </span>
          ))}
          <span className="text-muted">
            {[agentLabel(agent), describeUse([turn])].filter(Boolean).join(' · ')}
          </span>
        </span>
      </button>
    </li>
  );
}
