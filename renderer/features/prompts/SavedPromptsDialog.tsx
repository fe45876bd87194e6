import { type FormEvent, type ReactElement, useEffect, useState } from 'react';
import { LONGEST_NAME, type SavedPrompt } from '#shared/saved-prompts';
import { closeDialog } from '../../state/layout';
import { changeSavedPrompt, loadSavedPrompts, useSavedPrompts } from '../../state/saved-prompts';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Field } from '../../ui/Form';
import { Problem, useAttempt } from '../../ui/Problem';
import { notify } from '../../ui/Toasts';

/** Makes a saved prompt, or changes or deletes one. */
export default function SavedPromptsDialog(): ReactElement {
  const { prompts, proposed } = useSavedPrompts();
  const [before, setBefore] = useState<SavedPrompt>();
  const [{ name, text }, setTyped] = useState({ name: '', text: proposed });
  const [problem, attempt] = useAttempt();
  const [isBusy, setBusy] = useState(false);
  useEffect(() => void loadSavedPrompts(), []);
  const isChanged = name !== (before?.name ?? '') || text !== (before?.text ?? '');
  const readable = prompts.filter((prompt) => !prompt.problem);

  function open(prompt?: SavedPrompt): void {
    setBefore(prompt);
    setTyped(prompt ?? { name: '', text: '' });
  }

  /** Without a prompt to keep, deletes the one that is open. */
  function finish(after?: SavedPrompt): void {
    setBusy(true);
    const done = changeSavedPrompt({ before, after }).then(() => {
      closeDialog();
      if (after) notify(`Saved. Type /${after.name} to use it.`);
      else notify(`Deleted /${before?.name}`, { undo: () => changeSavedPrompt({ after: before }) });
    });
    attempt(done.finally(() => setBusy(false)));
  }

  function save(event: FormEvent): void {
    event.preventDefault();
    finish({ name: name.trim().replace(/^\//, ''), text });
  }

  return (
    <Dialog title={proposed ? 'Save as a prompt' : 'Saved prompts'} onClose={closeDialog}>
      <form className="flex min-h-0 flex-col" onSubmit={save}>
        <div className="flex flex-col gap-4 overflow-y-auto p-5">
          {!proposed && readable.length > 0 && (
            <select
              aria-label="Saved prompt"
              className="field h-8.5 shrink-0 disabled:opacity-50"
              // Going to another would drop what was typed.
              disabled={isChanged}
              value={before?.name ?? ''}
              onChange={({ target }) => open(readable.find((prompt) => prompt.name === target.value))}
            >
              <option value="">A new prompt</option>
              {readable.map((prompt) => (
                <option key={prompt.name} value={prompt.name}>
                  /{prompt.name}
                </option>
              ))}
            </select>
          )}
          <Field label="Name" hint="What you type after / to use it.">
            <input
              required
              dir="auto"
              maxLength={LONGEST_NAME}
              className="field"
              value={name}
              onChange={({ target }) => setTyped({ name: target.value, text })}
            />
          </Field>
          <Field label="Prompt" hint="A word in double braces, such as {{text}}, is asked for each time.">
            <textarea
              required
              dir="auto"
              rows={6}
              className="field resize-none short:h-20"
              value={text}
              onChange={({ target }) => setTyped({ name, text: target.value })}
            />
          </Field>
          <Problem
            text={problem ?? (proposed ? '' : prompts.flatMap((each) => each.problem ?? []).join('\n'))}
          />
        </div>
        <div className="flex justify-end gap-2 border-t px-5 py-3">
          {before && (
            <Button className="mr-auto" disabled={isBusy} onClick={() => finish()}>
              Delete
            </Button>
          )}
          <Button onClick={closeDialog}>Cancel</Button>
          <Button look="primary" type="submit" disabled={isBusy}>
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
