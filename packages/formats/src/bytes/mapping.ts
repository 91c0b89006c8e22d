// Maps a file into memory, through the addon. native/c/mapping.c says how it survives the file being truncated.
import { availableAddon, type Lease, Storage } from "@ndkit/engine";

type Addon = NonNullable<ReturnType<typeof availableAddon>>;

/** Any double will do that a rewritten file is not going to have in the canary's place. */
const MARK = -7.316_942_580_113_467e-211;

/** The file is let go once this is closed and each of its storages is disposed, or else when all are collected. */
export class FileMapping {
  readonly #addon: Addon;
  readonly #canary: Float64Array<ArrayBuffer>;
  readonly #loss: string;
  #holders = 1;

  private constructor(addon: Addon, canary: ArrayBuffer, label: string) {
    this.#addon = addon;
    this.#canary = new Float64Array(canary);
    this.#loss = `${label}: was truncated, written over or became unreadable while it was mapped; load it again`;
  }

  /** Undefined without the addon, or if the system refuses. The descriptor may be closed afterwards. */
  static open(label: string, descriptor: number, size: number): FileMapping | undefined {
    const addon = availableAddon();
    const canary = addon?.mapFile(descriptor, size, MARK);
    return addon && canary && new FileMapping(addon, canary, label);
  }

  /** Each has a buffer of its own, since Node 20 allows one only 4 GiB. A longer one is undefined there. */
  storageAt(position: number, count: number): Storage | undefined {
    const buffer = this.#addon.mapRange(this.#canary.buffer, position, count);
    if (buffer === undefined) return undefined;
    this.#holders++;
    return Storage.leased(buffer, new RangeLease(this, buffer));
  }

  /** What has become of the file, if its items are gone. Every read of them asks. */
  get loss(): string | undefined {
    return this.#canary[0] === MARK ? undefined : this.#loss;
  }

  release(range: ArrayBuffer): void {
    this.#addon.releaseMapped(range);
    this.close();
  }

  close(): void {
    if (--this.#holders === 0) this.#addon.releaseMapped(this.#canary.buffer);
  }
}

class RangeLease implements Lease {
  readonly #mapping: FileMapping;
  readonly #range: ArrayBuffer;

  constructor(mapping: FileMapping, range: ArrayBuffer) {
    this.#mapping = mapping;
    this.#range = range;
  }

  get loss(): string | undefined {
    return this.#mapping.loss;
  }

  release(): void {
    this.#mapping.release(this.#range);
  }
}
