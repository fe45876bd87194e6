import { ChevronRight } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useState } from 'react';

interface FoldedProps {
  label: ReactNode;
  /** The part of a message that it holds. */
  part?: string;
  /** It opens for a match in its part. */
  match?: { part: string };
  children: ReactNode;
}

/** Its content is not drawn until it is opened. */
export function Folded({ label, part, match, children }: FoldedProps): ReactElement {
  const holdsMatch = match !== undefined && match.part === part;
  const [isOpen, setOpen] = useState(holdsMatch);
  useEffect(() => {
    if (match && holdsMatch) setOpen(true);
  }, [match, holdsMatch]);
  return (
    <details
      open={isOpen}
      className="text-muted"
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary className="flex w-fit items-center gap-1 rounded-sm py-0.5 text-xs select-none hover:text-text">
        <ChevronRight size={13} className={isOpen ? 'rotate-90' : undefined} />
        {label}
      </summary>
      {isOpen && (
        <div data-part={part} className="my-1 ml-1.5 border-l pl-3.5 text-sm">
          {children}
        </div>
      )}
    </details>
  );
}
