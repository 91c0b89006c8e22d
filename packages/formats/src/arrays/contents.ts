// What a file turns out to hold. Each format declares its arrays here, and learns which of them to read.
import type { View } from "@ndkit/engine";
import { checkCastable } from "@ndkit/ndarray/internal";
import { ArgumentError, type DType, DTypeError, describe, isNumeric, LimitError } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import type { CsrMatrix } from "@ndkit/sparse";
import type { ByteReader } from "../bytes/reader.ts";
import type { Placement } from "./items.ts";

export const MAX_ARRAYS = 250_000;
/** The limit of the safetensors format on a header. It also bounds a GGUF header, and all the names in any file. */
export const MAX_HEADER_BYTES = 100_000_000;

/** What a header says of one array. */
export interface ArrayHeader {
  /** The dtype that it loads as, or undefined if it cannot be loaded. */
  readonly dtype: DType | undefined;
  /** The shape that it loads with. */
  readonly shape: Dims;
  /** The file's own word for its type, such as `">f8"`, `"F8_E4M3"` or `"csr float32"`. */
  readonly storedAs: string;
}

export interface Request {
  /** `"one"` refuses a file that holds more than one array, and `"headers"` reads no items. */
  readonly reads: "one" | "named" | "headers";
  /** By default, all of them. */
  readonly names?: ReadonlySet<string>;
  readonly dtype?: DType;
  /** Whether an array of another dtype is converted to that one, and not refused. */
  readonly converts?: boolean;
  readonly isShared?: boolean;
  readonly isMapped?: boolean;
  /** Whether sparse arrays go to `matrices`, and are not made dense. */
  readonly keepsSparse?: boolean;
  /** Whether a quantised tensor gives the bytes of its blocks, a row of them for each row, and is not decoded. */
  readonly keepsBlocks?: boolean;
}

export class Contents {
  readonly request: Request;
  /** What is asked of each array. A format that heeds it as it reads spares a copy. */
  readonly placement: Placement;
  readonly headers = new Map<string, ArrayHeader>();
  readonly arrays = new Map<string, View>();
  readonly matrices = new Map<string, CsrMatrix>();
  metadata: Record<string, string> = {};
  /** Names that are in the file, though not even their headers were read. */
  readonly passedOver: string[] = [];
  #nameBytes = 0;

  constructor(request: Request) {
    this.request = request;
    const { isShared, isMapped, converts, dtype } = request;
    const convertsTo = converts && dtype !== undefined && isNumeric(dtype) ? dtype : undefined;
    this.placement = { isShared, isMapped, convertsTo };
  }

  wants(name: string): boolean {
    return this.request.reads !== "headers" && (this.request.names?.has(name) ?? true);
  }

  /** Keeps the entries that are single values, as text. */
  noteMetadata(entries: Iterable<[string, unknown]>): void {
    const singles = [...entries].filter(([, value]) => value !== Object(value) && value !== null);
    this.metadata = Object.fromEntries(singles.map(([key, value]) => [key, String(value)]));
  }

  /** @throws {@link LimitError} if a name of this length, or one more array, would be too much. */
  checkName(place: string, length: number): void {
    if (this.headers.size >= MAX_ARRAYS) throw tooManyArrays(place);
    if (this.#nameBytes + length <= MAX_HEADER_BYTES) return;
    throw new LimitError(
      `${place}: the names in a file may take ${MAX_HEADER_BYTES} bytes, but these take more`,
    );
  }

  /**
   * Notes an array, and says whether to read its items.
   *
   * @param position The byte that an error about it points to.
   * @param keepsType Whether it is exempt from the dtype that is asked for.
   */
  declare(
    reader: ByteReader,
    position: number,
    name: string,
    header: ArrayHeader,
    keepsType = false,
  ): boolean {
    this.checkName(reader.place(position), name.length);
    this.#nameBytes += name.length;
    const { reads, names, dtype, converts } = this.request;
    if (this.headers.has(name) && (names?.has(name) ?? true)) {
      throw reader.error(`expected distinct names, found two arrays named ${describe(name)}`, position);
    }
    this.headers.set(name, header);
    if (!this.wants(name)) return false;

    const subject = reads === "one" ? "the array" : describe(name);
    if (header.dtype === undefined) {
      const advice = reads === "one" ? "" : "; the option names can leave it out";
      throw reader.error(
        `${subject} is ${describe(header.storedAs)}, which ndkit has no dtype for${advice}`,
        position,
      );
    }
    if (dtype === undefined || dtype === header.dtype || keepsType) return true;
    if (!converts) {
      const advice = isNumeric(header.dtype) && isNumeric(dtype) ? "; to convert it, pass convert: true" : "";
      throw new DTypeError(`${reader.label}: expected ${dtype}, but ${subject} is ${header.dtype}${advice}`);
    }
    checkCastable(`${reader.label}, ${subject}`, header.dtype, dtype);
    return true;
  }

  /**
   * @param found The names that there are. By default those declared, and then everything must have been.
   * @throws {@link ArgumentError} if a requested name is not among them.
   */
  checkNoneMissing(label: string, found: ReadonlyMap<string, unknown> = this.headers): void {
    const missing = [...(this.request.names ?? [])].filter((name) => !found.has(name));
    if (missing.length === 0) return;
    const present = [...found.keys(), ...this.passedOver];
    throw new ArgumentError(
      `${label}: found no array named ${describe(missing[0])} among its ${present.length}: ${describe(present)}`,
    );
  }
}

export function tooManyArrays(place: string): LimitError {
  return new LimitError(`${place}: a file may have ${MAX_ARRAYS} arrays, but there are more`);
}
