import { type FormEvent, type ReactElement, useId, useState } from 'react';
import { isSameName } from '#shared/base/text';
import { isSameProject } from '#shared/memory';
import { createProject, renameProject, renameTag, useNaming, useProjects } from '../../state/projects';
import { useAnswer } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Field } from '../../ui/Form';
import { Problem, useAttempt } from '../../ui/Problem';

const close = (): void => useNaming.setState({ naming: undefined });

/** Names a new project, or renames a project or a tag. The name of another merges the two. */
export default function NameDialog({ noun, old }: { noun: 'project' | 'tag'; old?: string }): ReactElement {
  const [typed, setTyped] = useState(old ?? '');
  const [isBusy, setBusy] = useState(false);
  const [problem, attempt] = useAttempt();
  const list = useId();
  const tags = useAnswer('library.labels', undefined)?.tags;
  const projects = useProjects(({ rows }) => rows);
  const isSame = noun === 'tag' ? isSameName : isSameProject;
  const others = (noun === 'tag' ? tags : projects)?.filter(({ name }) => old && !isSame(name, old)) ?? [];
  const name = typed.trim();
  const other = others.find((each) => isSame(each.name, name))?.name;

  async function save(): Promise<void> {
    if (!old) await createProject(name);
    else if (name !== old) await (noun === 'tag' ? renameTag : renameProject)(old, other ?? name, !!other);
    close();
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    setBusy(true);
    void attempt(save().finally(() => setBusy(false)));
  }

  const merging = `“${old}” becomes part of “${other}”${noun === 'project' ? ', which is private if either was' : ''}.`;
  return (
    <Dialog title={old ? `Rename or merge “${old}”` : 'New project'} onClose={close} className="w-96">
      <form className="flex flex-col gap-3 p-5" onSubmit={submit}>
        <Field label="Name" hint={old && (other ? merging : `Give another ${noun}’s name to merge the two.`)}>
          <input
            dir="auto"
            list={list}
            maxLength={100}
            className="field"
            value={typed}
            onFocus={({ currentTarget }) => currentTarget.select()}
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
        <datalist id={list}>
          {others.map((each) => (
            <option key={each.name} value={each.name} />
          ))}
        </datalist>
        <Problem text={problem} />
        <Button type="submit" look="primary" className="self-end" disabled={!name || isBusy}>
          {!old ? 'Create' : other ? 'Merge' : 'Rename'}
        </Button>
      </form>
    </Dialog>
  );
}
