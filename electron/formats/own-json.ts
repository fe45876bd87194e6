import { isRecord } from '#shared/json';
import { asRecord } from './loose';
import type { RecordReader } from './reader';
import { yaicli } from './yaicli';

/** A chat that we exported with its attachments inside. */
export const ownJson: RecordReader = {
  recognises: (record) => isRecord(record.attachment_data) && yaicli.recognises(record),

  async read({ attachment_data, ...record }, source) {
    const reading = await yaicli.read(record, source);
    const files = reading.chat.messages
      .flatMap(({ attachments = [] }) => attachments)
      .flatMap((attachment) => {
        const data = asRecord(attachment_data)[attachment.file ?? ''];
        return typeof data === 'string'
          ? [{ attachment, load: async () => Buffer.from(data, 'base64') }]
          : [];
      });
    return { ...reading, files };
  },
};
