// Lives for one large import, and indexes its chats while the next are being read and written.
import { indexWritten } from '../../store/library/save';
import type { Remote } from '../../system/thread';
import { serve } from './serve';

const functions = { indexWritten };

export type Indexer = Remote<typeof functions>;

serve(functions);
