import { sumBy } from 'es-toolkit';
import type { ReactElement } from 'react';
import { isSameName } from '#shared/base/text';
import { isSameProject } from '#shared/memory';
import { call } from '../../state/api';
import { closeDialog, useLayout } from '../../state/layout';
import { nameOf, organise, useLabelling, useSummary } from '../../state/organise-chats';
import { useProjects } from '../../state/projects';
import { Dialog } from '../../ui/Dialog';
import { LabelPicker, useLabels } from './LabelPicker';

/** Sets the tags, or the project, of one chat or many. */
export default function LabelDialog(): ReactElement {
  const isTags = useLayout(({ dialog }) => dialog === 'tags');
  const { chats } = useLabelling();
  const kind = isTags ? 'tags' : 'projects';
  const held = useSummary(chats)?.[kind] ?? [];
  // By name, because an order by use would shift under the pointer with each click.
  const tags = useLabels()?.tags;
  const projects = useProjects(({ rows }) => rows)?.filter(({ archived }) => !archived);
  const labels = (isTags ? tags : projects)?.toSorted((a, b) => a.name.localeCompare(b.name));
  const noun = isTags ? 'tag' : 'project';

  function stateOf(name: string): boolean | 'mixed' {
    const count = sumBy(held, (label) =>
      (isTags ? isSameName : isSameProject)(label.name, name) ? label.chats : 0,
    );
    return count >= chats.length || (count > 0 && 'mixed');
  }

  async function choose(name: string): Promise<void> {
    if (isTags) return organise(chats, { tag: name, on: stateOf(name) !== true });
    closeDialog();
    await organise(chats, { project: name && (await call('project.create', { project: name })) });
  }

  return (
    <Dialog
      title={`${isTags ? 'Tags of' : 'Project of'} ${nameOf(chats)}`}
      onClose={closeDialog}
      className="w-96"
    >
      <LabelPicker
        noun={noun}
        labels={labels}
        none={!isTags && held.length > 0 ? 'No project' : undefined}
        whenEmpty={`Type a name to make your first ${noun}.`}
        canCreate
        stateOf={stateOf}
        onChoose={choose}
      />
    </Dialog>
  );
}
