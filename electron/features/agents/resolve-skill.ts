import { z } from 'zod';
import type { Library } from '../../store/library/library';
import { redact } from '../../system/redaction/redact';
import { label, pageOf } from '../past-chats/bounded';
import steps from './save-session.md?raw';

const PAGE = 12_000;
const MOST_PROBLEMS = 5;

export const skillInput = z.strictObject({
  intent: z.string().max(2000).describe("The user's request, or a skill's name."),
  limit: z.int().min(1).max(10).default(3),
  offset: z.int().min(0).default(0).describe("To read on in the best match's instructions: its next_offset."),
});

/** Only the best match comes with its instructions. Asking for another by name gives its own. */
export async function resolveSkill(
  library: Library,
  { intent, limit, offset }: z.infer<typeof skillInput>,
  canSave: boolean,
): Promise<object> {
  const { matchSkills, parseSkill, readSkills } = await import('../../store/notes/skills');
  const { skills, problems } = readSkills(library);
  if (canSave) skills.push(parseSkill(saveSessionSkill(), 'save-session'));
  const matches = matchSkills(skills, intent)
    .slice(0, limit)
    .map(async ({ name, description, score, instructions }, rank) => ({
      name: await label(name),
      description: await label(description),
      score,
      ...(rank === 0 && pageFrom(await redact(instructions), offset)),
    }));
  return {
    matches: await Promise.all(matches),
    problems:
      problems.length > 0 ? await Promise.all(problems.slice(0, MOST_PROBLEMS).map(label)) : undefined,
  };
}

function pageFrom(text: string, offset: number): { instructions: string; next_offset?: number } {
  const instructions = pageOf(text, offset, PAGE);
  const end = offset + instructions.length;
  return { instructions, next_offset: end < text.length ? end : undefined };
}

/** Tells our copy in an agent's folder from another skill of the same name. */
export const AUTHOR_LINE = '  author: backscroll';

/** The text of its SKILL.md. `command` is how `capture summary` is run on this machine. */
export function saveSessionSkill(command = 'backscroll capture summary'): string {
  return `---
name: save-session
description: Saves a summary of the current session to Backscroll, for the next agent or a later session. Use when the user says "save this session", "save this conversation" or "hand this off".
metadata:
${AUTHOR_LINE}
  triggers: save this session, save this conversation, remember where we left off, hand off to the next agent
---

${steps}
    ${command}
`;
}
