// What passes between the app and the engine's process.
import type { ChatHistoryItem, ChatModelFunctions } from 'node-llama-cpp';

export interface Generation {
  path: string;
  contextSize: number;
  history: ChatHistoryItem[];
  functions?: ChatModelFunctions;
  temperature?: number;
  maxTokens?: number;
  thoughtTokens?: number;
}

export interface Piece {
  kind: 'text' | 'reasoning';
  text: string;
}

/** The counts are in tokens. */
export interface Generated {
  finish: 'stop' | 'length';
  input: number;
  output: number;
  /** The tool that the model asks for, which ends its step. */
  call?: { name: string; input: unknown };
}

export interface EngineFunctions {
  /** The context size that a file's model was trained for. Throws unless it is a model that can chat. */
  inspect(path: string): Promise<number>;
  /** One at a time. */
  generate(generation: Generation): Promise<Generated>;
  stop(): void;
}

export interface AppFunctions {
  hear(piece: Piece): void;
}

export interface Channel {
  post(message: unknown): void;
  on(listener: (message: unknown) => void): void;
}
