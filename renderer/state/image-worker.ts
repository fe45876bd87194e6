// Draws an image again within every provider's limits, which also drops its camera and location data.
import { MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS } from '#shared/attachment-limits';

const JPEG_QUALITIES = [0.9, 0.7, 0.4];

async function convert(file: File): Promise<Blob | undefined> {
  const image = await createImageBitmap(file);
  const scale = Math.min(1, MAX_IMAGE_PIXELS / Math.max(image.width, image.height));
  const scaled = (pixels: number): number => Math.max(1, Math.round(pixels * scale));
  const canvas = new OffscreenCanvas(scaled(image.width), scaled(image.height));
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  // PNG keeps the text in a screenshot sharp.
  const png = file.type === 'image/jpeg' ? undefined : await canvas.convertToBlob({ type: 'image/png' });
  if (png && png.size <= MAX_IMAGE_BYTES) return png;

  // In a JPEG, what was transparent would be black.
  context.globalCompositeOperation = 'destination-over';
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const quality of JPEG_QUALITIES) {
    const jpeg = await canvas.convertToBlob({ type: 'image/jpeg', quality });
    if (jpeg.size <= MAX_IMAGE_BYTES) return jpeg;
  }
  return undefined;
}

self.onmessage = async ({ data }: MessageEvent<File>) =>
  self.postMessage(await convert(data).catch(() => null));
