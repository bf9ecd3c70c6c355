/** 4 kB, in 32-bit words. A Wasm memory's size is a multiple of it. */
const CHUNK_WORD_COUNT = 1024;
/** The size of a chunk's words and of its JavaScript objects. */
const CHUNK_BYTE_COUNT = 4 * CHUNK_WORD_COUNT + 200;
const REFERENCE_BYTE_COUNT = 8;

interface Chunk {
  readonly words: Int32Array;
  referenceCount: number;
}

/** A copy of a Wasm memory. */
export type MemoryImage = readonly Chunk[];

function matchesChunk(heap: Int32Array, offset: number, { words }: Chunk): boolean {
  let difference = 0;
  for (let index = 0; index < CHUNK_WORD_COUNT; index++) difference |= heap[offset + index] ^ words[index];
  return difference === 0;
}

/** Copies and restores one Wasm memory. An image shares its unchanged chunks with the last one saved or restored. */
export class MemoryImageStore {
  /** The size of all images that have not been released. */
  byteCount = 0;
  #latestImage: MemoryImage = [];

  /** O(size of `heap`). No Wasm function may be executing. */
  saveImage(heap: Int32Array): MemoryImage {
    const image: Chunk[] = [];
    for (let offset = 0; offset < heap.length; offset += CHUNK_WORD_COUNT) {
      let chunk = this.#latestImage[image.length] ?? image.at(-1);
      if (!chunk || !matchesChunk(heap, offset, chunk))
        chunk = { words: heap.slice(offset, offset + CHUNK_WORD_COUNT), referenceCount: 0 };
      if (chunk.referenceCount++ === 0) this.byteCount += CHUNK_BYTE_COUNT;
      image.push(chunk);
    }
    this.byteCount += REFERENCE_BYTE_COUNT * image.length;
    this.#latestImage = image;
    return image;
  }

  /** O(size of `heap`). Memory that was added after `image` was saved is cleared, as new memory would be. */
  restoreImage(image: MemoryImage, heap: Int32Array): void {
    for (const [index, { words }] of image.entries()) heap.set(words, index * CHUNK_WORD_COUNT);
    heap.fill(0, image.length * CHUNK_WORD_COUNT);
    this.#latestImage = image;
  }

  releaseImage(image: MemoryImage): void {
    for (const chunk of image) if (--chunk.referenceCount === 0) this.byteCount -= CHUNK_BYTE_COUNT;
    this.byteCount -= REFERENCE_BYTE_COUNT * image.length;
  }
}
