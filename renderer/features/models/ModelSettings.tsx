import { type FormEvent, type ReactElement, useState } from 'react';
import type { ChatSettings, ModelChoice } from '#shared/chat/schema';
import { chatSettings, saveChatSettings, useChatModel } from '../../state/chat-model';
import { useListedModel } from '../../state/models';
import { overrideModel, useOverride } from '../../state/settings';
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
    if (choice) await overrideModel(choice, { contextWindow: number('contextWindow') });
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
        {choice && <ContextSize choice={choice} />}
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

function ContextSize({ choice }: { choice: ModelChoice }): ReactElement {
  const { contextWindow, isSizeEstimated } = useListedModel(choice) ?? {};
  return (
    <Field label="Context size" hint={`In tokens, for ${choice.model} in every chat.`}>
      <input
        name="contextWindow"
        type="number"
        min={1}
        className="field"
        placeholder={`${contextWindow ?? 'Unknown'}${isSizeEstimated ? ' (estimated)' : ''}`}
        defaultValue={useOverride(choice)?.contextWindow}
      />
    </Field>
  );
}
