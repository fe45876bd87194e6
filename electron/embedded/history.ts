import type { LanguageModelV4Message, LanguageModelV4Prompt } from '@ai-sdk/provider';
import type { ChatHistoryItem } from 'node-llama-cpp';

/** Turns that alternate. The model takes no tools, so what another did with them goes as text. */
export function historyOf(prompt: LanguageModelV4Prompt): ChatHistoryItem[] {
  const turns: { type: ChatHistoryItem['type']; texts: string[] }[] = [];
  for (const message of prompt) {
    const type = ({ system: 'system', user: 'user', tool: 'user', assistant: 'model' } as const)[
      message.role
    ];
    const last = turns.at(-1);
    if (last?.type === type) last.texts.push(...textsOf(message));
    else turns.push({ type, texts: textsOf(message) });
  }
  return turns.map(({ type, texts }) => {
    const text = texts.join('\n\n');
    return type === 'model' ? { type, response: [text] } : { type, text };
  });
}

function textsOf({ content }: LanguageModelV4Message): string[] {
  if (typeof content === 'string') return [content];
  return content.flatMap((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'tool-call')
      return `[Called the tool ${part.toolName} with ${JSON.stringify(part.input)}]`;
    if (part.type !== 'tool-result') return [];
    const result = 'value' in part.output ? part.output.value : part.output;
    return `[Result of the tool ${part.toolName}]\n${typeof result === 'string' ? result : JSON.stringify(result)}`;
  });
}
