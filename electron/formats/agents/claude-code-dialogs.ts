// What the person types into one of Claude Code's dialogs is stored only as a tool's result.
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { textsIn } from './message-text';

const REFUSAL = /^The user doesn't want to proceed with this tool use\.[^\n]{0,200}? the user said:\s*/;
/** Claude Code's own words, in the place of the person's or after them. */
const ADDED = /^The user wants to clarify these questions|\n\nNote: The user's next message/;

export function typedInDialogs(record: Loose): string[] {
  const reasons = asRecords(asRecord(record.message).content)
    .filter((block) => block.type === 'tool_result' && block.is_error === true)
    .flatMap(({ content }) => textsIn(content, ({ type }) => type === 'text'))
    .filter((text) => REFUSAL.test(text))
    .map((text) => text.replace(REFUSAL, '').split(ADDED, 1)[0] ?? '');
  return [...reasons, ...ownAnswers(asRecord(record.toolUseResult))];
}

/** An option that was merely picked is the model's wording. */
function ownAnswers({ questions, answers }: Loose): string[] {
  return asRecords(questions).flatMap(({ question, options }) => {
    const answer = asText(asRecord(answers)[String(question)]) ?? '';
    const labels = asRecords(options).map(({ label }) => String(label));
    const picked = labels.filter((label) => answer.includes(label));
    return picked.includes(answer) || picked.join(', ').length === answer.length ? [] : answer;
  });
}
