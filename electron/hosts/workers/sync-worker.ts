// Lives only while a sync, or a change to its settings, is under way.
import { setAutomatic, setRemote, settleFindings, sync } from '../../features/sync/sync';
import type { Remote } from '../../system/thread';
import { serve } from './serve';

const functions = { sync, setRemote, setAutomatic, settleFindings };

export type Syncer = Remote<typeof functions>;

serve(functions);
