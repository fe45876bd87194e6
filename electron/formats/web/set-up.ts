// What a person had set up in ChatGPT or Claude, besides chats: projects, instructions, documents and memories.

import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import type { SetUpItem } from '#shared/projects';
import { parseJson } from '../reading/parse-json';
import type { Source } from '../reading/reader';
import { wholeText } from '../reading/text-stream';
import { projectOf } from './claude';

const FRONT_MATTER = /^---\r?\n.*?\n---\s/s;

/** ChatGPT puts what the user wrote in a fence, after some words of its own to the model. */
const unframed = (text: unknown): string | undefined =>
  asText(text)?.replace(/^The user provided [\s\S]*?```([\s\S]*)```\s*$/, '$1');

function itemOf(about: Omit<SetUpItem, 'text'>, text: string | undefined): SetUpItem[] {
  return text?.trim() ? [{ ...about, text: text.trim() }] : [];
}

/** Each conversation holds the custom instructions and memories of its day, in hidden messages. */
export function chatgptSetUp(
  record: Loose,
  { project, date }: { project?: string; date: string },
): SetUpItem[] {
  const agent = 'chatgpt';
  const personal = Object.values(asRecord(record.mapping)).flatMap((node) => {
    const message = asRecord(asRecord(node).message);
    const content = asRecord(message.content);
    const own = asRecord(asRecord(message.metadata).user_context_message_data);
    const parts = [
      ['instructions', 'About you', asText(own.about_user_message) ?? unframed(content.user_profile)],
      [
        'instructions',
        'How to answer',
        asText(own.about_model_message) ?? unframed(content.user_instructions),
      ],
      ['memory', 'Saved memories', asText(content.model_set_context)],
    ] as const;
    return parts.flatMap(([kind, name, text]) =>
      itemOf({ key: `${agent}/${name}`, agent, kind, name, date }, text),
    );
  });
  return project
    ? [...personal, { key: `${agent}/project/${project}`, agent, kind: 'project', project, text: '' }]
    : personal;
}

export const isClaudeSetUp = ({ path, head }: Source): boolean =>
  (/(^|\/)projects([^/]*|\/[^/]+)\.json$/i.test(path) &&
    /"uuid"\s*:/.test(head) &&
    /"(prompt_template|docs)"\s*:/.test(head)) ||
  (/(^|\/)memories([^/]*|\/[^/]+)\.json$/i.test(path) &&
    /"(conversations_memory|project_memories|memory_files)"\s*:/.test(head));

export async function claudeSetUp(source: Source): Promise<SetUpItem[]> {
  const agent = 'claude';
  const items: SetUpItem[] = [];
  for (const record of asRecords([parseJson(await wholeText(source))].flat())) {
    const memory = { agent, kind: 'memory' } as const;
    items.push(...itemOf({ ...memory, key: `${agent}/memory` }, asText(record.conversations_memory)));
    for (const file of asRecords(record.memory_files)) {
      const name = asText(file.path)?.replace(/^\//, '');
      const text = asText(file.content)?.replace(FRONT_MATTER, '');
      items.push(...itemOf({ ...memory, key: `${agent}/memory/${name}`, name }, text));
    }
    for (const [id, text] of Object.entries(asRecord(record.project_memories))) {
      const project = await projectOf({ project_uuid: id }, source);
      items.push(...itemOf({ ...memory, key: `${agent}/${id}/memory`, project }, asText(text)));
    }

    // The starter project is Anthropic's own guide.
    const id = record.is_starter_project ? undefined : asText(record.uuid);
    if (!id) continue;
    const unnamed = await projectOf({ project_uuid: id }, { ...source, neighbours: [] });
    const own = { agent, project: asText(record.name)?.trim() || unnamed };
    const key = `${agent}/${id}`;
    items.push(
      { ...own, key, kind: 'project', name: unnamed, text: asText(record.description) ?? '' },
      ...itemOf({ ...own, key: `${key}/instructions`, kind: 'instructions' }, asText(record.prompt_template)),
      ...asRecords(record.docs).flatMap((doc, position) =>
        itemOf(
          {
            ...own,
            key: `${key}/${asText(doc.uuid) ?? position}`,
            kind: 'document',
            name: asText(doc.filename) ?? 'Document',
          },
          asText(doc.content),
        ),
      ),
    );
  }
  return items;
}
