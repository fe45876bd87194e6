import type { ReactElement } from 'react';

export type Options<Value extends string> = Partial<Record<Value, [label: string, hint: string]>>;

interface ChoiceProps<Value extends string> {
  legend: string;
  options: Options<Value>;
  value: Value;
  onChange(value: Value): void;
  layout: string;
}

export function Choice<Value extends string>(props: ChoiceProps<Value>): ReactElement {
  const { legend, options, value, onChange, layout } = props;
  return (
    <fieldset>
      <legend className="mb-1.5 font-medium">{legend}</legend>
      <div className={`grid gap-2 ${layout}`}>
        {(Object.keys(options) as Value[]).map((option) => (
          <label
            key={option}
            className="flex items-center gap-2.5 rounded-lg border px-3 py-2 hover:bg-hover has-checked:border-accent has-checked:bg-accent-wash"
          >
            <input
              type="radio"
              name={legend}
              checked={option === value}
              onChange={() => onChange(option)}
              className="focus-visible:outline-offset-1"
            />
            <span>
              {options[option]?.[0]} <span className="block text-xs text-muted">{options[option]?.[1]}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
