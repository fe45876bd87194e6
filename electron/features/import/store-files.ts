import { errorMessage } from '#shared/base/errors';
import type { Problem } from '#shared/import-report';
import { imageTypeOf } from '../../formats/reading/media-types';
import type { Reading } from '../../formats/reading/reader';
import { storeAttachment } from '../../store/library/attachments';
import type { Library } from '../../store/library/library';

/** Stores a reading's attachments and names them in its chat. One that fails stays a name without a file. */
export async function storeFiles(library: Library, reading: Reading, source: string): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { attachment, load } of reading.files ?? []) {
    try {
      const bytes = await load();
      // Exports rename and re-encode pictures, so only the bytes tell. A file that was ours keeps its name.
      const image = attachment.file ? undefined : imageTypeOf(bytes);
      if (image) attachment.media_type = `image/${image}`;
      const name = attachment.file ?? (image ? `image.${image}` : attachment.name);
      attachment.file = await storeAttachment(library, reading.chat.id, name, bytes);
    } catch (error) {
      problems.push({ source: `${source}, attachment "${attachment.name}"`, reason: errorMessage(error) });
    }
  }
  return problems;
}
