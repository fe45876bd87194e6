import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { type ReactElement, useState } from 'react';
import { Button, IconButton } from './Button';
import { Dialog } from './Dialog';

interface QuestionProps {
  title: string;
  onCancel(): void;
  /** The buttons that follow Cancel. */
  answers: ReactNode;
  className?: string;
  children: ReactNode;
}

/** The keyboard starts on none of its buttons, so the Enter that raised it cannot also answer it. */
export function Question({
  title,
  onCancel,
  answers,
  className = 'w-md',
  children,
}: QuestionProps): ReactElement {
  return (
    <Dialog title={title} onClose={onCancel} className={`mt-[8vh] short:mt-0 ${className}`}>
      <div className="flex flex-col gap-3 overflow-y-auto p-5 wrap-anywhere">
        {children}
        <div className="mt-1 flex flex-wrap justify-end gap-2">
          <Button onClick={onCancel}>Cancel</Button>
          {answers}
        </div>
      </div>
    </Dialog>
  );
}

interface RemoveButtonProps {
  name: string;
  /** What is lost with it. If nothing is, the user is not asked. */
  loss?: string;
  onRemove(): unknown;
}

export function RemoveButton({ name, loss, onRemove }: RemoveButtonProps): ReactElement {
  const [isAsking, setAsking] = useState(false);
  function remove(): void {
    setAsking(false);
    onRemove();
  }
  return (
    <>
      <IconButton icon={Trash2} label={`Remove ${name}`} onClick={loss ? () => setAsking(true) : remove} />
      {isAsking && (
        <Question
          title={`Remove ${name}?`}
          onCancel={() => setAsking(false)}
          answers={
            <Button look="danger" onClick={remove}>
              Remove
            </Button>
          }
        >
          <p>{loss}</p>
        </Question>
      )}
    </>
  );
}
