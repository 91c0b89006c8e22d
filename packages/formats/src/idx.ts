// IDX, the format of MNIST: two zero bytes, a type code, the number of axes, the length of each axis
// in four bytes, and then the items in row-major order. Everything is big-endian.
import { asarray } from "@ndkit/ndarray";
import { dtypeInfo, type NumericDType, type TypedArrayConstructor } from "@ndkit/primitives";
import { checkLimits, formatShape, sizeOf } from "@ndkit/shape";
import { fromBigEndian } from "./byte-order.ts";
import type { ArrayFormat } from "./format.ts";

const dtypesByCode = new Map<number, NumericDType>([
  [0x08, "uint8"],
  [0x09, "int8"],
  [0x0b, "int16"],
  [0x0c, "int32"],
  [0x0d, "float32"],
  [0x0e, "float64"],
]);

export const idx: ArrayFormat = {
  name: "IDX",

  matches: (start) => start[0] === 0 && start[1] === 0,

  async read(reader) {
    const [, , code, ndim] = await reader.read(4, "the IDX header");
    const dtype = dtypesByCode.get(code);
    if (dtype === undefined) {
      const known = [...dtypesByCode.keys()].join(", ");
      throw reader.error(`expected an IDX type code (${known}), found ${code}`, 2);
    }
    const lengths = await reader.read(4 * ndim, `the lengths of ${ndim} axes`);
    fromBigEndian(lengths.buffer, 4);
    const shape = checkLimits(reader.label, Array.from(new Uint32Array(lengths.buffer)));

    const { itemSize, storage } = dtypeInfo[dtype];
    const { buffer } = await reader.read(sizeOf(shape) * itemSize, `${dtype} ${formatShape(shape)}`);
    fromBigEndian(buffer, itemSize);
    return asarray(new (storage as TypedArrayConstructor)(buffer), { shape });
  },
};
