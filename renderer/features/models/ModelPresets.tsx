import { type ReactElement, useEffect, useState } from 'react';
import { changeSavedPrompt, loadSavedPrompts, useSavedPrompts } from '../../state/saved-prompts';
import { Button } from '../../ui/Button';
import { isKey } from '../../ui/keys';
import { Problem, useAttempt } from '../../ui/Problem';

/** Takes the system prompt from a saved prompt, or saves it as one. */
export function ModelPresets({ text, onUse }: { text: string; onUse(text: string): void }): ReactElement {
  const prompts = useSavedPrompts((all) => all.prompts).filter(({ problem }) => !problem);
  const [name, setName] = useState<string>();
  const [problem, attempt] = useAttempt();
  const inUse = prompts.find((prompt) => prompt.text === text.trim());
  useEffect(() => void loadSavedPrompts(), []);

  if (name !== undefined) {
    const keep = (): void =>
      attempt(changeSavedPrompt({ after: { name: name.trim(), text } }).then(() => setName(undefined)));
    return (
      <div className="grid grid-cols-[1fr_auto_auto] gap-2">
        <input
          // biome-ignore lint/a11y/noAutofocus: it takes the place of the button that had the focus.
          autoFocus
          aria-label="Name of the saved prompt"
          placeholder="Name"
          className="field"
          value={name}
          onChange={(event) => setName(event.target.value)}
          onKeyDown={(event) => {
            if (!isKey(event, 'Enter')) return;
            event.preventDefault();
            keep();
          }}
        />
        <Button disabled={!name.trim()} onClick={keep}>
          Add
        </Button>
        <Button onClick={() => setName(undefined)}>Back</Button>
        <Problem text={problem} className="col-span-full" />
      </div>
    );
  }

  return (
    <div className="flex gap-2">
      <select
        aria-label="Saved prompt"
        className="field h-8.5 disabled:opacity-50"
        disabled={prompts.length === 0}
        value={inUse?.name ?? ''}
        onChange={(event) => onUse(prompts.find((prompt) => prompt.name === event.target.value)?.text ?? '')}
      >
        <option value="">{prompts.length > 0 ? 'Use a saved prompt' : 'No saved prompts yet'}</option>
        {prompts.map((prompt) => (
          <option key={prompt.name} value={prompt.name}>
            {prompt.name}
          </option>
        ))}
      </select>
      <Button disabled={!text.trim() || !!inUse} onClick={() => setName('')}>
        Keep as a prompt
      </Button>
    </div>
  );
}
