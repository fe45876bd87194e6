import { z } from 'zod';
import { nothing, takes } from './call';

export const SKILLED_AGENTS = ['claude-code', 'codex'] as const;
export type SkilledAgent = (typeof SKILLED_AGENTS)[number];

export interface SkillStatus {
  path: string;
  /** `taken`: a skill of that name is there, and is not ours. */
  state: 'absent' | 'installed' | 'taken';
}

export interface AgentsStatus {
  skills: Record<SkilledAgent, SkillStatus>;
  hasStartHook: boolean;
  hookProblem?: string;
  mirror?: string;
  mirrorProblem?: string;
}

/** What gives an agent the MCP server: a line to run, or text to add to a file. */
export interface ConnectLine {
  agent: string;
  line: string;
  file?: string;
}

const access = z.object({ readOnly: z.boolean(), project: z.string().optional() });
export type Access = z.infer<typeof access>;

export const agentsCalls = {
  'agents.status': takes(nothing).returns<AgentsStatus>(),
  'agents.lines': takes(access).returns<ConnectLine[]>(),
  'agents.setSkill': takes(z.object({ agent: z.enum(SKILLED_AGENTS), isOn: z.boolean() })).returns(),
  'agents.setStartHook': takes(z.boolean()).returns(),
  /** Turning it on asks for a folder. */
  'agents.setMirror': takes(z.boolean()).returns(),
};
