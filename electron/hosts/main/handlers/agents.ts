import { throttle } from 'es-toolkit';
import { oneAtATime } from '#shared/base/async';
import { errorMessage } from '#shared/base/errors';
import type { agentsCalls } from '#shared/ipc/agents';
import type { Handlers } from '#shared/ipc/call';
import { hasMirror } from '../../../system/home';
import { thread } from '../../../system/thread';
import type { AgentsWorker } from '../../workers/agents-worker';
import { broadcast, broadcasts } from '../desktop/ipc';
import type { Services } from '../services/services';

const MIRROR_EVERY_MS = 500;

export function agentsHandlers({ home, library, mainWindow }: Services): Handlers<typeof agentsCalls> {
  const worker = thread<AgentsWorker>('agents', home).call;
  let problem: string | undefined;

  const refreshMirror = oneAtATime(async () => {
    // To an index that is being rebuilt, most chats would look deleted.
    if (library.status.indexing > 0 || !hasMirror(home)) return;

    const before = problem;
    problem = await worker.updateMirror().then(() => undefined, errorMessage);
    if (problem && problem !== before) broadcast('notice', problem);
  });
  broadcasts.on('library.changed', throttle(refreshMirror, MIRROR_EVERY_MS));

  return {
    async 'agents.status'() {
      const status = await worker.agentsStatus();
      return { ...status, mirrorProblem: status.mirrorProblem ?? problem };
    },
    'agents.lines': (access) => worker.connectLines(access),
    'agents.setSkill': ({ agent, isOn }) => worker.setSkill(agent, isOn),
    'agents.setStartHook': (isOn) => worker.setStartHook(isOn),
    async 'agents.setMirror'(isOn) {
      const folder = isOn
        ? await mainWindow.chooseFolder('Choose a folder for Markdown copies', 'Keep copies here')
        : undefined;
      if (isOn && !folder) return;
      await worker.setMirror(folder);
      problem = undefined;
      void refreshMirror();
    },
  };
}
