import { Check, Copy, type LucideIcon } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { IconButton } from './Button';

const CONFIRM_MS = 1500;

interface CopyButtonProps {
  text: string;
  /** The same as rich text, for programs that take it. */
  html?(): Promise<string>;
  label: string;
  icon?: LucideIcon;
}

export function CopyButton({ text, html, label, icon = Copy }: CopyButtonProps): ReactElement {
  const [isCopied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.write([
      new ClipboardItem({ 'text/plain': text, ...(html && { 'text/html': await html() }) }),
    ]);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRM_MS);
  }
  return <IconButton icon={isCopied ? Check : icon} label={isCopied ? 'Copied' : label} onClick={copy} />;
}
