import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';

/** A conversation as ChatGPT exports it. Texts alternate between the user and the assistant. */
export function chatgptConversation(id, title, texts, startTime = 1_780_000_000) {
  const mapping = { root: { parent: null, message: null } };
  texts.forEach((text, position) => {
    mapping[`${id}-${position}`] = chatgptNode(
      position ? `${id}-${position - 1}` : 'root',
      position % 2 ? 'assistant' : 'user',
      text,
      { create_time: startTime + position },
    );
  });
  const current_node = `${id}-${texts.length - 1}`;
  return { id, title, create_time: startTime, update_time: startTime + texts.length, current_node, mapping };
}

export function chatgptNode(parent, role, text, more = {}) {
  return { parent, message: { author: { role }, content: { content_type: 'text', parts: [text] }, ...more } };
}

export function zipOf(files) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) {
    zip.addBuffer(
      Buffer.from(
        typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
      ),
      name,
    );
  }
  zip.end();
  return buffer(zip.outputStream);
}

export const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
