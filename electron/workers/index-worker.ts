// Lives for one large import, and indexes its chats while the next are being read and written.
import { indexWritten } from '../library/save';
import { type Remote, serve } from './serve';

const functions = { indexWritten };

export type Indexer = Remote<typeof functions>;

serve(functions);
