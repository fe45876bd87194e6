// Keeps the Markdown mirror up to date, and answers the Settings page for other agents.
import { agentsStatus, connectLines, setSkill, setStartHook } from '../mcp/connect';
import { setMirror, updateMirror } from '../mcp/mirror/update';
import { type Remote, serve } from './serve';

const functions = { agentsStatus, connectLines, setSkill, setStartHook, setMirror, updateMirror };

export type AgentsWorker = Remote<typeof functions>;

serve(functions);
