import { dialog } from 'electron';
import { throttle } from 'es-toolkit';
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
  let updates = Promise.resolve();
  let isQueued = false;

  /** One update runs at a time, and at most one waits. */
  function refreshMirror(): void {
    // To an index that is being rebuilt, most chats would look deleted.
    if (isQueued || library.status.indexing > 0 || !hasMirror(home)) return;
    isQueued = true;
    updates = updates.then(async () => {
      isQueued = false;
      const before = problem;
      problem = await worker.updateMirror().then(() => undefined, errorMessage);
      if (problem && problem !== before) broadcast('notice', problem);
    });
  }
  broadcasts.on('library.changed', throttle(refreshMirror, MIRROR_EVERY_MS));

  async function chooseFolder(): Promise<string | undefined> {
    const { filePaths } = await dialog.showOpenDialog(mainWindow.show(), {
      title: 'Choose a folder for Markdown copies',
      buttonLabel: 'Keep copies here',
      properties: ['openDirectory', 'createDirectory'],
    });
    return filePaths[0];
  }

  return {
    async 'agents.status'() {
      const status = await worker.agentsStatus();
      return { ...status, mirrorProblem: status.mirrorProblem ?? problem };
    },
    'agents.lines': (access) => worker.connectLines(access),
    'agents.setSkill': ({ agent, isOn }) => worker.setSkill(agent, isOn),
    'agents.setStartHook': (isOn) => worker.setStartHook(isOn),
    async 'agents.setMirror'(isOn) {
      const folder = isOn ? await chooseFolder() : undefined;
      if (isOn && !folder) return;
      await worker.setMirror(folder);
      problem = undefined;
      refreshMirror();
    },
  };
}
