// IDX, the format of MNIST: two zero bytes, a type code, the number of axes, the length of each axis
// in four bytes, and then the items in row-major order. Everything is big-endian.
import type { NumericDType } from "@ndkit/primitives";
import { allAxes } from "@ndkit/shape";
import type { ByteReader } from "../../bytes/reader.ts";
import type { Chunks } from "../../bytes/streams.ts";
import type { Contents } from "../contents.ts";
import { byteLengthOf, bytesOfItems, describeArray, readItems } from "../items.ts";
import { codeOf, type Outgoing } from "../outgoing.ts";

const dtypesByCode = new Map<number, NumericDType>([
  [0x08, "uint8"],
  [0x09, "int8"],
  [0x0b, "int16"],
  [0x0c, "int32"],
  [0x0d, "float32"],
  [0x0e, "float64"],
]);

export async function readIdx(reader: ByteReader, contents: Contents): Promise<void> {
  const [, , code, ndim] = await reader.read(4, "the IDX header");
  const dtype = dtypesByCode.get(code);
  if (dtype === undefined) {
    throw reader.error(
      `expected an IDX type code (${[...dtypesByCode.keys()].join(", ")}), found ${code}`,
      2,
    );
  }
  const lengths = await reader.readFields(4 * ndim, `the lengths of ${ndim} axes`);
  const shape = allAxes(ndim).map((axis) => lengths.getUint32(4 * axis));

  if (contents.declare(reader, 2, "0", { dtype, shape, storedAs: dtype })) {
    contents.arrays.set(
      "0",
      await readItems(reader, { dtype, shape, isBigEndian: true }, contents.placement),
    );
  } else if (contents.request.reads === "headers") {
    return;
  } else {
    await reader.skip(byteLengthOf(dtype, shape), describeArray(dtype, shape));
  }
  await reader.expectEnd();
}

export function writeIdx(op: string, array: Outgoing): Chunks {
  const { view } = array;
  const header = new Uint8Array(4 + 4 * view.ndim);
  header.set([codeOf(op, "IDX", dtypesByCode, array), view.ndim], 2);
  for (const [axis, length] of view.shape.entries())
    new DataView(header.buffer).setUint32(4 + 4 * axis, length);
  return (function* () {
    yield header;
    yield* bytesOfItems(view, { isBigEndian: true });
  })();
}
