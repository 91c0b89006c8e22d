import type { NDArray } from "@ndkit/ndarray";
import type { ByteReader } from "./reader.ts";

/** How many of a file's first bytes a format is recognised by. */
export const SIGNATURE_BYTES = 8;

/** A format that holds one array. To add one, write its file and list it in `load.ts`. */
export interface ArrayFormat {
  readonly name: string;
  /** Whether a file is in this format. `start` has {@link SIGNATURE_BYTES} bytes, unless the file is shorter. */
  matches(start: Uint8Array): boolean;
  /** Reads from the file's first byte to the array's last. */
  read(reader: ByteReader): Promise<NDArray>;
}
