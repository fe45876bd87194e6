import type { LucideIcon } from 'lucide-react';
import type { ReactElement } from 'react';

interface SidebarRowProps {
  icon: LucideIcon;
  label: string;
  /** A count or a shortcut, at the far end. */
  note?: ReactElement | false;
  onClick(): void;
}

export function SidebarRow({ icon: Icon, label, note, onClick }: SidebarRowProps): ReactElement {
  return (
    <button
      type="button"
      className="flex h-8.5 w-full shrink-0 items-center gap-2 rounded-lg px-2.5 hover:bg-hover"
      onClick={onClick}
    >
      <Icon size={16} />
      <span className="truncate">{label}</span>
      {note && <span className="ml-auto shrink-0 text-[11px] text-muted">{note}</span>}
    </button>
  );
}
