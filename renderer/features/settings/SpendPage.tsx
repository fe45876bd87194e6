import { sumBy } from 'es-toolkit';
import type { ReactElement } from 'react';
import { compactNumber, dollars } from '#shared/base/text';
import type { ModelChoice } from '#shared/chat/schema';
import { describeCost } from '#shared/context/quote';
import { modelKey, type Spend } from '#shared/models/model';
import { useChatModel } from '../../state/chat-model';
import { useListedModel } from '../../state/models';
import { overrideModel, useOverride } from '../../state/settings';
import { useAnswer } from '../../state/use-answer';
import { monthName } from '../../ui/dates';
import { Field } from '../../ui/Form';
import { Heading } from '../../ui/Parts';

const PRICES = [
  ['input', 'Input price'],
  ['output', 'Output price'],
] as const;

export function SpendPage(): ReactElement | null {
  const spend = useAnswer('providers.spend', undefined);
  const choice = useChatModel();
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
      {choice && <Prices key={modelKey(choice)} choice={choice} />}
    </>
  );
}

function Prices({ choice }: { choice: ModelChoice }): ReactElement {
  const { prices, isPriceEstimated } = useListedModel(choice) ?? {};
  const override = useOverride(choice);
  return (
    <div className="flex flex-col gap-2 border-t pt-4">
      <Heading title={`Prices of ${choice.model}`}>
        In dollars for a million tokens. Enter your own if {isPriceEstimated ? 'these estimates' : 'these'}{' '}
        are wrong.
      </Heading>
      <div className="grid grid-cols-2 gap-3">
        {PRICES.map(([name, label]) => (
          <Field key={name} label={label}>
            <input
              type="number"
              min={0}
              step="any"
              className="field invalid:border-danger"
              placeholder={String(prices?.[0]?.[name] ?? 'Unknown')}
              defaultValue={override?.[name]}
              onChange={({ target }) =>
                target.validity.valid &&
                overrideModel(choice, { [name]: target.value ? target.valueAsNumber : undefined })
              }
            />
          </Field>
        ))}
      </div>
    </div>
  );
}

function Month({ month, rows }: { month: string; rows: Spend[] }): ReactElement {
  const name = monthName(`${month}-15`);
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
