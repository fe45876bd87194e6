import type { Offer } from '#shared/models/local';

const GB = 1e9;
/** For the model's working memory, the system and this app. */
const OTHER_MEMORY = 3 * GB;

/** Among node-llama-cpp's own recommendations, smallest first. */
export const OFFERS: Offer[] = [
  {
    id: 'Qwen 3.5 0.8B',
    about: 'Quick on any computer, but only good for simple tasks.',
    licence: 'Apache 2.0',
    bytes: 0.8 * GB,
    repository: 'unsloth/Qwen3.5-0.8B-GGUF',
    quantisation: 'Q8_0',
  },
  {
    id: 'Qwen 3.5 4B',
    about: 'For everyday questions, writing and code.',
    licence: 'Apache 2.0',
    bytes: 2.7 * GB,
    repository: 'unsloth/Qwen3.5-4B-GGUF',
    quantisation: 'Q4_K_M',
  },
  {
    id: 'Qwen 3.5 9B',
    about: 'Better answers, but slow without a graphics card or Apple silicon.',
    licence: 'Apache 2.0',
    bytes: 5.7 * GB,
    repository: 'unsloth/Qwen3.5-9B-GGUF',
    quantisation: 'Q4_K_M',
  },
];

export function fits({ bytes }: Offer, memory: number): boolean {
  return bytes + OTHER_MEMORY <= memory;
}

/** The largest that fits and that a processor alone runs at reading speed. */
export function suggestedFor(memory: number): Offer | undefined {
  return OFFERS.findLast((offer) => fits(offer, memory) && offer.bytes < 4 * GB);
}
