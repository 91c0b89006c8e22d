// Maps a file into memory, through the addon. native/c/mapping.c says how it survives the file being truncated.
import { availableAddon, type Lease, Storage } from "@ndkit/engine";

type Addon = NonNullable<ReturnType<typeof availableAddon>>;

/** The canary holds this until the file is truncated or written over. Any double that a file is unlikely to hold will do. */
const MARK = -7.316_942_580_113_467e-211;

/**
 * Arrays share buffers of this size, which Node 20 allows too. V8 takes them for allocations, so with a buffer for each
 * array it would make a full collection for every 64 MB.
 */
const WINDOW_BYTES = 2 ** 31;

/** The file is let go once this is closed and each of its storages is disposed, or else when all are collected. */
export class FileMapping {
  readonly #addon: Addon;
  readonly #canary: Float64Array<ArrayBuffer>;
  readonly #size: number;
  readonly #loss: string;
  readonly #windows: { readonly start: number; readonly buffer: ArrayBuffer }[] = [];
  #holders = 1;

  private constructor(addon: Addon, canary: ArrayBuffer, size: number, label: string) {
    this.#addon = addon;
    this.#canary = new Float64Array(canary);
    this.#size = size;
    this.#loss = `${label}: was truncated, written over or became unreadable while it was mapped; load it again`;
  }

  /** Undefined without the addon, or if the system refuses. The descriptor may be closed afterwards. */
  static open(label: string, descriptor: number, size: number): FileMapping | undefined {
    const addon = availableAddon();
    const canary = addon?.mapFile(descriptor, size, MARK);
    return addon && canary && new FileMapping(addon, canary, size, label);
  }

  #windowFor(position: number, end: number) {
    const last = this.#windows.at(-1);
    if (last !== undefined && position >= last.start && end <= last.start + last.buffer.byteLength)
      return last;
    // So that an item which is aligned in the file is aligned in the buffer.
    const start = position - (position % 64);
    const length = Math.max(Math.min(WINDOW_BYTES, this.#size - start), end - start);
    const buffer = this.#addon.mapRange(this.#canary.buffer, start, length);
    return buffer && this.#windows[this.#windows.push({ start, buffer }) - 1];
  }

  /** Undefined if the runtime cannot have so long a buffer, as Node 20 cannot past 4 GiB. */
  storageAt(position: number, count: number): Storage | undefined {
    const window = this.#windowFor(position, position + count);
    if (window === undefined) return undefined;
    this.#holders++;
    return Storage.leased(
      window.buffer,
      position - window.start,
      count,
      new RangeLease(this, position, count),
    );
  }

  /** What has become of the file, if its items are gone. Every read of them asks. */
  get loss(): string | undefined {
    return this.#canary[0] === MARK ? undefined : this.#loss;
  }

  release(position: number, count: number): void {
    this.#addon.discardRange(this.#canary.buffer, position, count);
    this.close();
  }

  close(): void {
    if (--this.#holders > 0) return;
    for (const { buffer } of [...this.#windows, this.#canary]) this.#addon.unmapFile(buffer);
  }
}

class RangeLease implements Lease {
  readonly #mapping: FileMapping;
  readonly #position: number;
  readonly #count: number;

  constructor(mapping: FileMapping, position: number, count: number) {
    this.#mapping = mapping;
    this.#position = position;
    this.#count = count;
  }

  get loss(): string | undefined {
    return this.#mapping.loss;
  }

  release(): void {
    this.#mapping.release(this.#position, this.#count);
  }
}
