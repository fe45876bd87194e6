import { Archive, Folder, Lock, type LucideIcon, Tag } from 'lucide-react';
import type { ReactElement } from 'react';
import { agentLabel, OWN_AGENT } from '#shared/chat/agents';
import type { ChatHead } from '#shared/chat/schema';

const MOST_TAGS = 3;

/** A chat's source, project, tags and marks, beside its title. */
export function ChatLabels({ head }: { head: ChatHead }): ReactElement {
  const tags = [...new Set(head.tags)];
  return (
    // Those that do not fit wrap out of sight. The empty item in front lets even the first do so.
    <div className="flex h-6 min-w-0 shrink-[4] flex-wrap gap-1.5 overflow-hidden before:-mr-1.5 before:h-6 empty:hidden">
      {head.private && <Pill icon={Lock} text="Private" />}
      {head.archived && <Pill icon={Archive} text="Archived" />}
      {head.agent !== OWN_AGENT && <Pill text={agentLabel(head.agent)} />}
      {head.project && <Pill icon={Folder} text={head.project} />}
      {tags.slice(0, MOST_TAGS).map((tag) => (
        <Pill key={tag} icon={Tag} text={tag} />
      ))}
      {tags.length > MOST_TAGS && <Pill text={`+${tags.length - MOST_TAGS}`} />}
    </div>
  );
}

function Pill({ icon: Icon, text }: { icon?: LucideIcon; text: string }): ReactElement {
  return (
    <span className="flex h-6 max-w-40 shrink-0 items-center gap-1 rounded-full border px-2.5 text-xs text-muted">
      {Icon && <Icon size={11} />}
      <span className="truncate">{text}</span>
    </span>
  );
}
