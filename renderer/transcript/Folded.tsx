import { ChevronRight } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';

/** Its content is not drawn until it is opened. */
export function Folded({ label, children }: { label: string; children: ReactNode }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="group/fold text-muted" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="flex w-fit items-center gap-1 rounded-sm py-0.5 text-xs select-none hover:text-text">
        <ChevronRight size={13} className="group-open/fold:rotate-90" />
        {label}
      </summary>
      {isOpen && <div className="my-1 ml-1.5 border-l pl-3.5 text-sm">{children}</div>}
    </details>
  );
}
