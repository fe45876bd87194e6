import { coded } from '#shared/base/errors';
import type { Promotion, PromotionPreview } from '#shared/ipc/memory';
import { LASTING_NOTE, signalsPath } from '#shared/memory';
import type { Library } from '../../store/library/library';
import { recordEvent, signalLine } from '../../store/notes/events';
import { changeNote, dayOf, projectNotePath, readNote } from '../../store/notes/note-files';
import { writingChat } from '../../store/privacy/privacy';
import { hashOf } from '../../system/hash';

const LONGEST = 10_000;

/** What promoting would do. It changes nothing. */
export function previewPromotion(library: Library, promotion: Promotion, now = new Date()): PromotionPreview {
  const { chat, message, to } = promotion;
  const head = writingChat(library, chat);
  const summary = summaryOf(promotion);
  const project = promotion.project?.trim() || head.project || undefined;
  const destination = destinationOf(library, to, project, now);
  const note = destination ? readNote(library, destination) : '';
  const lines = to === 'signal' ? signalLine(summary, chat, project) : linesOf(summary);
  const isNew = destination && !`\n${note}\n`.includes(`\n${lines}\n`);
  return {
    source: { chat, title: head.title, message },
    to,
    project,
    destination,
    text: isNew ? `${gapAfter(note, lines)}${lines}\n` : '',
    version: hashOf(destination ?? '', note, lines),
  };
}

/** Adds the text and writes a receipt. With a preview's `version`, it refuses if anything differs from that preview. */
export function applyPromotion(
  library: Library,
  promotion: Promotion,
  version?: string,
  now = new Date(),
): Promise<PromotionPreview> {
  return library.locked(async (library) => {
    const preview = previewPromotion(library, promotion, now);
    const { source, to, project, destination, text } = preview;
    const before = destination ? readNote(library, destination) : '';
    const refuse = (): never => {
      throw coded('previewOutdated', { destination });
    };
    if (version !== undefined && version !== preview.version) refuse();
    if (destination)
      await changeNote(library, destination, (note) => (note === before ? note + text : refuse()));
    try {
      await recordEvent(library, {
        ts: now.toISOString(),
        type: 'memory-promotion',
        chat: source.chat,
        message: source.message,
        destination_type: to,
        destination_path: destination,
        project,
        summary: summaryOf(promotion),
      });
    } catch (error) {
      // Nothing is promoted without its receipt.
      if (destination)
        await changeNote(library, destination, (note) => (note === before + text ? before : note));
      throw error;
    }
    return preview;
  });
}

function summaryOf(promotion: Promotion): string {
  const summary = promotion.summary.replace(/\r\n?/g, '\n').toWellFormed().trim();
  if (!summary) throw coded('promotionEmpty');
  if (summary.length > LONGEST) throw coded('promotionTooLong', { limit: LONGEST.toLocaleString('en') });
  return summary;
}

function destinationOf(
  library: Library,
  to: Promotion['to'],
  project: string | undefined,
  now: Date,
): string | null {
  if (to === 'memory') return LASTING_NOTE;
  if (to === 'signal') return signalsPath(dayOf(now));
  if (to === 'session-only') return null;
  if (!project) throw coded('promotionNoProject');
  return projectNotePath(library, project);
}

/** One line becomes a list item. More stay as they were written. */
function linesOf(summary: string): string {
  if (summary.includes('\n')) return summary;
  return /^[-*+] /.test(summary) ? summary : `- ${summary}`;
}

/** An item follows an item directly. Anything else needs a blank line, or Markdown would run the two together. */
function gapAfter(note: string, lines: string): string {
  if (!note || note.endsWith('\n\n')) return '';
  const last = note.slice(note.trimEnd().lastIndexOf('\n') + 1);
  const continuesList = /^[-*+] /.test(last) && !lines.includes('\n');
  return `${note.endsWith('\n') ? '' : '\n'}${continuesList ? '' : '\n'}`;
}
