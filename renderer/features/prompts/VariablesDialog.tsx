import { type KeyboardEvent, type ReactElement, useState } from 'react';
import { filledIn, variablesIn } from '#shared/saved-prompts';
import { type Filling, finishFilling, useSavedPrompts } from '../../state/saved-prompts';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Field } from '../../ui/Form';
import { isKey } from '../../ui/keys';

const PREVIEW_CHARACTERS = 600;

/** Asks for the variables of a saved prompt. */
export default function VariablesDialog({ filling }: { filling: Filling }): ReactElement {
  const [values, setValues] = useState(filling.values);
  const variables = variablesIn(filling.text);
  const close = (): void => useSavedPrompts.setState({ filling: undefined });
  const finish = (): void =>
    finishFilling({ ...filling, values: new Map(variables.map((name) => [name, values.get(name) ?? ''])) });

  /** Enter goes on to the next empty field, and from the last of them to the message box. */
  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (!isKey(event, 'Enter')) return;
    event.preventDefault();
    const fields = [...(event.currentTarget.form?.querySelectorAll('textarea') ?? [])];
    const next = fields.slice(fields.indexOf(event.currentTarget) + 1).find(({ value }) => !value);
    if (next) next.focus();
    else finish();
  }

  // The keyboard starts in the first field, so those that still need a value come first.
  const ordered = variables.toSorted((a, b) => Number(filling.values.has(a)) - Number(filling.values.has(b)));
  return (
    <Dialog title="Fill in the prompt" onClose={close} className="w-lg">
      <form className="flex flex-col gap-3 overflow-y-auto p-5">
        <p dir="auto" className="line-clamp-4 shrink-0 wrap-anywhere whitespace-pre-wrap text-muted">
          {filledIn(filling.text, values).slice(0, PREVIEW_CHARACTERS)}
        </p>
        {ordered.map((name) => (
          <Field key={name} label={name}>
            <textarea
              dir="auto"
              rows={1}
              className="field field-sizing-content max-h-28 resize-none"
              value={values.get(name) ?? ''}
              onChange={({ target }) => setValues(new Map(values).set(name, target.value))}
              onKeyDown={onKeyDown}
            />
          </Field>
        ))}
        <div className="mt-1 flex justify-end gap-2">
          <Button onClick={close}>Cancel</Button>
          <Button look="primary" onClick={finish}>
            Insert
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
