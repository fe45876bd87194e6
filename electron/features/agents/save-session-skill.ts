import steps from './save-session.md?raw';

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
