import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { Check, Copy } from 'lucide-react';
import type { ComponentProps } from 'react';
import { type ReactElement, useState } from 'react';

const LOOKS = {
  plain: 'rounded-lg border border-idle bg-raised px-3 py-1.5 hover:bg-hover',
  primary:
    'rounded-lg border border-accent bg-accent px-3 py-1.5 font-medium text-on-accent enabled:hover:bg-[color-mix(in_srgb,var(--color-accent),var(--color-text)_15%)]',
  danger: 'rounded-lg border border-danger px-3 py-1.5 font-medium text-danger hover:bg-hover',
  link: 'rounded-sm text-accent hover:underline',
};

export function Button({
  look = 'plain',
  className,
  ...props
}: ComponentProps<'button'> & { look?: keyof typeof LOOKS }): ReactElement {
  return (
    <button
      type="button"
      className={clsx(
        'inline-flex shrink-0 items-center justify-center gap-1.5 focus-visible:outline-offset-1 disabled:opacity-50',
        LOOKS[look],
        className,
      )}
      {...props}
    />
  );
}

export function IconButton({
  icon: Icon,
  label,
  className,
  ...props
}: ComponentProps<'button'> & { icon: LucideIcon; label: string }): ReactElement {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(
        'grid size-7 shrink-0 place-items-center rounded-md text-muted enabled:hover:bg-hover enabled:hover:text-text disabled:opacity-40',
        className,
      )}
      {...props}
    >
      <Icon size={16} />
    </button>
  );
}

const CONFIRM_MS = 1500;

export function CopyButton({ text, label }: { text: string; label: string }): ReactElement {
  const [isCopied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRM_MS);
  }
  return <IconButton icon={isCopied ? Check : Copy} label={isCopied ? 'Copied' : label} onClick={copy} />;
}
