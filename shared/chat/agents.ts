export const OWN_AGENT = 'backscroll';

const LABELS = new Map([
  [OWN_AGENT, 'Backscroll'],
  ['chatgpt', 'ChatGPT'],
  ['yaicli', 'YAICLI'],
]);

/** The name that people know a source by. */
export function agentLabel(agent: string): string {
  return LABELS.get(agent) ?? agent;
}
