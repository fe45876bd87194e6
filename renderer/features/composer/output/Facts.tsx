import { Fragment, type ReactElement } from 'react';

export function Facts({ facts, termClass }: { facts: [string, string][]; termClass: string }): ReactElement {
  return (
    <dl className="grid grid-cols-[9rem_1fr] items-baseline gap-x-3 gap-y-1.5 px-3 py-2 select-text">
      {facts.map(([term, value]) => (
        <Fragment key={term}>
          <dt className={termClass}>{term}</dt>
          <dd className="wrap-anywhere">{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
