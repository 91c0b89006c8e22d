// Batches from the IDX files of MNIST and its relatives, after MXNet's MNISTIter.
import type { Source } from "@ndkit/formats";
import { IdxRows } from "@ndkit/formats/internal";
import { divide, NDArray, take } from "@ndkit/ndarray";
import { checkArity, checkFlag } from "@ndkit/primitives";
import type { Seed } from "@ndkit/random";
import { sizeOf } from "@ndkit/shape";
import { type Run, runOf } from "../epochs/parts.ts";
import { RowOrders } from "../epochs/row-orders.ts";
import { checkSource, shareOf } from "./epoch-files.ts";
import { checkRowCount } from "./epoch-rows.ts";
import { type Epoch, FileIter, type FileIterOptions, type RowBlock, type RowBlocks } from "./file-iter.ts";

const OP = "MNISTIter";
const BLOCK_PIXELS = 2 ** 17;
/** Each row that is picked from a file is a read of its own. */
const MAX_BLOCK_ROWS = 1024;
/** To be shuffled, a part's images are held in memory, unless they take more than this and their file can seek. */
const MAX_HELD_BYTES = 2 ** 28;

/** The options of {@link MNISTIter}. */
export interface MNISTIterOptions extends FileIterOptions {
  /** An IDX file of uint8 images, plain or gzipped. */
  readonly image: Source;
  /** An IDX file with a uint8 label for each. */
  readonly label: Source;
  /** The default is 128. */
  readonly batchSize?: number;
  /** Whether each epoch has a new random order, as it has by default. */
  readonly shuffle?: boolean;
  /** The epochs follow `defaultRng(seed)`'s permutations. The default is 0. */
  readonly seed?: Seed;
  /** Whether an image has the shape [rows × columns], and not [1, rows, columns]. */
  readonly flat?: boolean;
  /** Taken as in MXNet, where it turns off a log line. Nothing is printed either way. */
  readonly silent?: boolean;
}

/** A part's rows, for reading in any order. */
interface Shuffled {
  /** The rows in all parts. */
  readonly total: number;
  readonly run: Run;
  readonly fileBytes: number;
  readonly imageBytes: number;
  readonly labels: NDArray;
  /** Some images, by their rows within the part. */
  pick(rows: Int32Array): NDArray | Promise<NDArray>;
}

type Float32s = readonly [NDArray<"float32">];

/** Runs of rows that are small enough to stay in the cache. An empty `run` gives one, which tells the shapes. */
function* blocksOf({ first, count }: Run, imageBytes: number): Generator<Run, void> {
  const step = Math.min(MAX_BLOCK_ROWS, Math.ceil(BLOCK_PIXELS / imageBytes));
  for (let done = 0; done === 0 || done < count; done += step) {
    yield { first: first + done, count: Math.min(step, count - done) };
  }
}

/**
 * Batches of float32 images, with pixels divided by 255, and float32 labels.
 *
 * @throws {@link FormatError} on opening files that are not such images and labels, or differ in number.
 * @example
 * import { saveToBytes } from "@ndkit/formats";
 * import { MNISTIter } from "@ndkit/io";
 * import { array } from "@ndkit/ndarray";
 * const idx = (items: number[] | number[][][]) => saveToBytes(array(items, { dtype: "uint8" }), { format: "idx" });
 * const digits = new MNISTIter({ image: await idx([[[0, 255]]]), label: await idx([7]), flat: true });
 * (await digits.next()).data[0].toArray(); // => [[0, 1]]
 */
export class MNISTIter extends FileIter<Float32s, Float32s> {
  readonly #image: Source;
  readonly #label: Source;
  readonly #shuffle: boolean;
  readonly #isFlat: boolean;
  readonly #orders: RowOrders;
  /** Kept between epochs, if the images are in memory. */
  #held: Shuffled | undefined;

  /** Checks the options. Nothing is read until `open()` or the first batch. */
  constructor(options: MNISTIterOptions) {
    checkArity("MNISTIter", arguments, 1);
    super(OP, options, ["image", "label", "shuffle", "seed", "flat", "silent"], 128);
    this.#image = checkSource(OP, "image", options.image);
    this.#label = checkSource(OP, "label", options.label);
    this.#shuffle = checkFlag(OP, "shuffle", options.shuffle, true);
    this.#isFlat = checkFlag(OP, "flat", options.flat);
    checkFlag(OP, "silent", options.silent);
    this.#orders = new RowOrders(this.#shuffle, options.seed ?? 0);
  }

  protected async *readRows(epoch: Epoch): RowBlocks {
    if (this.#held) return yield* this.#inRandomOrder(this.#held, epoch);
    const images = await IdxRows.open(await epoch.files.open(this.#image), 3, "images");
    const labels = await IdxRows.open(await epoch.files.open(this.#label), 1, "labels");
    if (labels.count !== images.count) {
      throw labels.reader.error(
        `expected a label for each of the ${images.count} images, found ${labels.count}`,
        4,
      );
    }
    checkRowCount(OP, images.count);
    const run = runOf(images.count, epoch);
    const isFiller = run.count === 0 && images.count > 0;
    if (this.#shuffle && run.count > 0)
      return yield* this.#inRandomOrder(await this.#load(images, labels, run, epoch), epoch);

    for (const { first, count } of blocksOf(isFiller ? { first: 0, count: 1 } : run, images.rowBytes)) {
      const index = new Int32Array(count).map((_, i) => first + i);
      const pixels = new NDArray(await images.read(first, count));
      yield { ...this.#blockOf(pixels, new NDArray(await labels.read(first, count)), index), isFiller };
    }
    await images.finish();
    await labels.finish();
    return images.count;
  }

  async #load(images: IdxRows, labels: IdxRows, run: Run, { files }: Epoch): Promise<Shuffled> {
    const { first, count } = run;
    const staysInFile = images.reader.canSeek && count * images.rowBytes > MAX_HELD_BYTES;
    const pixels = staysInFile ? undefined : new NDArray(await images.read(first, count));
    const ownLabels = new NDArray(await labels.read(first, count));
    await images.finish();
    await labels.finish();
    const known = {
      total: images.count,
      run,
      fileBytes: files.progress.bytesRead,
      imageBytes: images.rowBytes,
      labels: ownLabels,
    };
    if (pixels === undefined) {
      return {
        ...known,
        pick: async (rows) => new NDArray(await images.pick(rows.map((row) => first + row))),
      };
    }
    await files.close();
    this.#held = { ...known, pick: (rows) => take(pixels, rows, { axis: 0 }) };
    return this.#held;
  }

  async *#inRandomOrder(
    { total, run, fileBytes, imageBytes, labels, pick }: Shuffled,
    epoch: Epoch,
  ): RowBlocks {
    const within = { first: 0, count: run.count };
    const order = this.#orders.of(epoch.number, within);
    let done = 0;
    epoch.files.measure = () => shareOf(fileBytes, done, run.count);
    for (const { first, count } of blocksOf(within, imageBytes)) {
      const rows = order.subarray(first, first + count);
      done += count;
      yield this.#blockOf(
        await pick(rows),
        take(labels, rows),
        rows.map((row) => run.first + row),
      );
    }
    return total;
  }

  #blockOf(pixels: NDArray, labels: NDArray, index: Int32Array): RowBlock {
    const [count, ...image] = pixels.shape;
    const shape = this.#isFlat ? [count, sizeOf(image)] : [count, 1, ...image];
    return {
      data: divide(pixels, 255, { dtype: "float32" }).reshape(shape),
      label: labels.astype("float32"),
      index,
    };
  }
}
