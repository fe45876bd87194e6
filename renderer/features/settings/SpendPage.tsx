import { sumBy } from 'es-toolkit';
import type { ReactElement } from 'react';
import { compactNumber, dollars } from '#shared/base/text';
import { describeCost } from '#shared/context/quote';
import type { Spend } from '#shared/models/model';
import { useAnswer } from '../../state/use-answer';

export function SpendPage(): ReactElement | null {
  const spend = useAnswer('providers.spend', undefined);
  if (!spend) return null;
  return (
    <>
      <p className="text-muted">
        {spend.length === 0
          ? 'Nothing yet. What each model uses will be listed here, month by month.'
          : 'Replies, titles and summaries asked for on this computer, except in temporary chats. Your provider’s bill may differ.'}
      </p>
      {[...Map.groupBy(spend, ({ month }) => month)].map(([month, rows]) => (
        <Month key={month} month={month} rows={rows} />
      ))}
    </>
  );
}

function Month({ month, rows }: { month: string; rows: Spend[] }): ReactElement {
  const name = new Date(`${month}-15`).toLocaleDateString(undefined, { month: 'long', year: 'numeric' });
  return (
    <table className="w-full table-fixed text-right tabular-nums select-text">
      <caption className="pb-1 font-semibold">
        <span className="flex justify-between">
          {name} <span>{dollars(sumBy(rows, ({ cost }) => cost ?? 0))}</span>
        </span>
      </caption>
      <thead className="text-xs text-muted">
        <tr className="*:py-1 *:font-normal *:whitespace-nowrap">
          <th className="w-1/3 text-left">Model</th>
          <th>Requests</th>
          <th>Tokens in</th>
          <th>Tokens out</th>
          <th>Cost</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ provider, model, requests, input, output, cost, estimated }) => (
          <tr key={`${provider} ${model}`} className="border-t *:py-1.5">
            <td className="text-left wrap-anywhere">
              {model} <span className="text-xs text-muted">{provider}</span>
            </td>
            <td>{requests.toLocaleString('en')}</td>
            <td>{compactNumber(input)}</td>
            <td>{compactNumber(output)}</td>
            <td>{cost === undefined ? 'Unknown' : describeCost(cost, estimated)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
