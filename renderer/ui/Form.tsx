import type { ReactElement } from 'react';
import { cloneElement, type ReactNode, useId } from 'react';

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** The one control that it names. */
  children: ReactElement<{ id?: string; 'aria-describedby'?: string }>;
}

export function Field({ label, hint, children }: FieldProps): ReactElement {
  const id = useId();
  return (
    <div className="flex flex-col gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

interface CheckboxProps {
  label: string;
  hint?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, hint, checked, onChange }: CheckboxProps): ReactElement {
  const id = useId();
  return (
    <div className="grid grid-cols-[auto_1fr] items-center gap-x-2 gap-y-0.5">
      <input
        id={id}
        type="checkbox"
        aria-describedby={hint && `${id}-hint`}
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {hint && (
        <p id={`${id}-hint`} className="col-start-2 text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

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
  const name = useId();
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
              name={name}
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
