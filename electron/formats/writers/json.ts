import { coded } from '#shared/base/errors';
import { encodeChat } from '../../store/chats/codec';
import { LARGEST_RECORD } from '../reading/limits';
import { titled } from './names';
import { jsonText, singleFile } from './writer';

/** The chat file itself, with its attachments inside, so that the one file is all that an import needs. */
export const json = singleFile(titled('json'), (chat, read) => {
  const names = new Set(chat.messages.flatMap(({ attachments = [] }) => attachments.map(({ file }) => file)));
  const data: Record<string, string> = {};
  let size = 0;
  for (const name of names) {
    const bytes = name && read(name);
    if (!bytes) continue;
    size += (bytes.length * 4) / 3;
    if (size > LARGEST_RECORD) throw coded('attachmentsTooLarge');
    data[name] = bytes.toString('base64');
  }
  return jsonText({ ...encodeChat(chat), ...(Object.keys(data).length > 0 && { attachment_data: data }) });
});
