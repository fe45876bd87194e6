import { Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Button, IconButton } from './Button';
import { Question } from './Question';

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
