import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Promotion, PromotionPreview } from '#shared/ipc/memory';
import { applyPromotion, previewPromotion } from '../../features/memory/promote';
import { locationOf } from '../../store/library/own-files';
import { writeDurably } from '../../system/files';
import { hashOf } from '../../system/hash';
import { rmSync } from '../../system/held-files';
import { chatIdFor, openLibrary } from './open-library';
import { printResult } from './output';

type PromoteOptions = Omit<Promotion, 'chat'> & { apply?: boolean; json?: boolean };

export async function promoteCommand(prefix: string, options: PromoteOptions): Promise<void> {
  const { to, project, summary, apply = false } = options;
  const library = await openLibrary();
  const promotion = { chat: chatIdFor(library, prefix), to, project, summary };
  // Outside the library. It lets a later --apply tell whether the destination is still as it was previewed.
  const record = join(library.home.state, 'promotion-previews', hashOf(JSON.stringify(promotion)));
  const previewed = existsSync(record) ? readFileSync(record, 'utf8') : undefined;
  const result = apply
    ? await applyPromotion(library, promotion, previewed)
    : previewPromotion(library, promotion);
  if (apply) rmSync(record, { force: true });
  else await writeDurably(record, result.version);
  const { version, ...shown } = result;
  printResult(options, { ...shown, applied: apply }, () => describe(result, locationOf(library), apply));
}

function describe({ source, destination, text }: PromotionPreview, root: string, isApplied: boolean): string {
  const added = text
    ? `\n${text.replace(/^\n+|\n$/g, '')}\n`
    : 'Nothing is added: the text is there already.';
  return [
    `Source:       ${source.chat.slice(0, 8)}  ${source.title}`,
    `Destination:  ${destination ? join(root, destination) : 'none (session-only)'}`,
    ...(destination ? [added] : []),
    isApplied
      ? 'Applied. The receipt is in memory/events.jsonl.'
      : 'This is a preview, and nothing has changed. To write it, run the same command with --apply.',
  ].join('\n');
}
