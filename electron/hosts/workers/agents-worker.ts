// Keeps the Markdown mirror up to date, and answers the Settings page for other agents.
import { agentsStatus, connectLines, setSkill, setStartHook } from '../../features/agents/connect';
import { setMirror, updateMirror } from '../../features/agents/mirror/update';
import type { Remote } from '../../system/thread';
import { serve } from './serve';

const functions = { agentsStatus, connectLines, setSkill, setStartHook, setMirror, updateMirror };

export type AgentsWorker = Remote<typeof functions>;

serve(functions);
