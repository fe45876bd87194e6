/** A local engine sets memory aside for the whole window, and the size that a model was trained for rarely fits. */
export const USUAL_WINDOW = 16_384;
