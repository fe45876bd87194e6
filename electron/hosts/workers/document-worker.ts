// Lives for one document, so that a huge or broken one costs nothing afterwards.
import type { DocumentKind } from '#shared/ipc/composer';
import { documentText } from '../../features/documents/document-text';
import type { Library } from '../../store/library/library';
import type { Remote } from '../../system/thread';
import { serve } from './serve';

const functions = {
  text: (_library: Library, kind: DocumentKind, bytes: Uint8Array) => documentText(kind, bytes),
};

export type DocumentReader = Remote<typeof functions>;

serve(functions);
