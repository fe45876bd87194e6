import { sumBy } from 'es-toolkit';
import type { ReactElement } from 'react';
import { isSameName } from '#shared/base/text';
import { closeDialog, useLayout } from '../../state/layout';
import { nameOf, organise, useLabelling, useSummary } from '../../state/organise-chats';
import { Dialog } from '../../ui/Dialog';
import { LabelPicker, useLabels } from './LabelPicker';

/** Sets the tags, or the project, of one chat or many. */
export default function LabelDialog(): ReactElement {
  const isTags = useLayout(({ dialog }) => dialog === 'tags');
  const { chats } = useLabelling();
  const kind = isTags ? 'tags' : 'projects';
  const held = useSummary(chats)?.[kind] ?? [];
  // By name, because an order by use would shift under the pointer with each click.
  const labels = useLabels()?.[kind].toSorted((a, b) => a.name.localeCompare(b.name));
  const noun = isTags ? 'tag' : 'project';

  function stateOf(name: string): boolean | 'mixed' {
    const count = sumBy(held, (label) => (isSameName(label.name, name) ? label.chats : 0));
    return count >= chats.length || (count > 0 && 'mixed');
  }

  function choose(name: string): void {
    if (!isTags) closeDialog();
    void organise(chats, isTags ? { tag: name, on: stateOf(name) !== true } : { project: name });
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
