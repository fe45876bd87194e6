import { isEqual, omit, pickBy } from 'es-toolkit';
import { type FormEvent, type ReactElement, useState } from 'react';
import type { ChatSettings, ModelChoice } from '#shared/chat/schema';
import { type ModelOverride, modelKey } from '#shared/models/model';
import { call } from '../../state/api';
import { chatSettings, saveChatSettings, useChatModel } from '../../state/chat-model';
import { useListedModel } from '../../state/models';
import { useSettings } from '../../state/settings';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Field } from '../../ui/Form';
import { ModelPresets } from './ModelPresets';

const EFFORTS = { '': 'The model’s default', none: 'None', low: 'Low', medium: 'Medium', high: 'High' };

interface ModelSettingsProps {
  system: string;
  onSystemChange(system: string): void;
  onClose(): void;
}

export default function ModelSettings({ system, onSystemChange, onClose }: ModelSettingsProps): ReactElement {
  const [before] = useState(() => chatSettings() ?? {});
  const choice = useChatModel();
  const overrides = useSettings(({ settings }) => settings?.modelOverrides) ?? {};

  async function save(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const number = (name: string): number | undefined =>
      form.get(name) ? Number(form.get(name)) : undefined;
    const effort = (form.get('effort') || undefined) as ChatSettings['effort'];
    await saveChatSettings({
      system: system.trim() || undefined,
      temperature: number('temperature'),
      effort,
    });
    if (choice) {
      const key = modelKey(choice);
      const typed = {
        contextWindow: number('contextWindow'),
        input: number('input'),
        output: number('output'),
      };
      const override = pickBy(typed, (value) => value !== undefined);
      const modelOverrides = isEqual(override, {})
        ? omit(overrides, [key])
        : { ...overrides, [key]: override };
      await call('settings.set', { modelOverrides });
    }
    onClose();
  }

  return (
    <Dialog title="Chat settings" onClose={onClose}>
      <form className="flex flex-col gap-4 overflow-y-auto p-5" onSubmit={save}>
        <div className="flex flex-col gap-2">
          <Field label="System prompt">
            <textarea
              dir="auto"
              rows={4}
              placeholder="How the model should behave in this chat"
              className="field resize-none"
              value={system}
              onChange={(event) => onSystemChange(event.target.value)}
            />
          </Field>
          <ModelPresets text={system} onUse={onSystemChange} />
        </div>
        <div className="grid grid-cols-2 gap-3">
          <Field label="Temperature">
            <input
              name="temperature"
              type="number"
              min={0}
              max={2}
              step="any"
              placeholder="The model’s default"
              className="field"
              defaultValue={before.temperature}
            />
          </Field>
          <Field label="Reasoning effort">
            <select name="effort" className="field h-8.5" defaultValue={before.effort}>
              {Object.entries(EFFORTS).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </select>
          </Field>
        </div>
        {choice && <Overrides choice={choice} override={overrides[modelKey(choice)]} />}
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button look="primary" type="submit">
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function Overrides({ choice, override }: { choice: ModelChoice; override?: ModelOverride }): ReactElement {
  const { contextWindow, prices, isPriceEstimated, isSizeEstimated } = useListedModel(choice) ?? {};
  const fields = [
    { name: 'contextWindow', label: 'Context size', hint: 'Tokens', listed: contextWindow, min: 1, step: 1 },
    {
      name: 'input',
      label: 'Input price',
      hint: '$ a million tokens',
      listed: prices?.[0]?.input,
      min: 0,
      step: 'any',
    },
    {
      name: 'output',
      label: 'Output price',
      hint: '$ a million tokens',
      listed: prices?.[0]?.output,
      min: 0,
      step: 'any',
    },
  ] as const;
  return (
    <fieldset className="grid min-w-0 grid-cols-3 gap-3 border-t pt-2">
      <legend className="pr-2 text-xs text-muted">
        {choice.model}, in every chat
        {(isPriceEstimated || isSizeEstimated) && '. Some of these are estimates'}
      </legend>
      {fields.map(({ label, hint, listed, ...input }) => (
        <Field key={input.name} label={label} hint={hint}>
          <input
            {...input}
            type="number"
            className="field"
            placeholder={String(listed ?? 'Unknown')}
            defaultValue={override?.[input.name]}
          />
        </Field>
      ))}
    </fieldset>
  );
}
