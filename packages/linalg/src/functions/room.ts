import { dtypeInfo, LimitError } from "@ndkit/primitives";
import { formatShape } from "@ndkit/shape";
import { isComplexDType, type Stack } from "../matrix/stack.ts";
import { newMemory } from "../matrix/temporaries.ts";

/**
 * A square factor on a matrix's longer side can be vastly larger than the matrix, and is seldom what was wanted.
 *
 * @param remedy The option that does without it.
 * @throws {@link LimitError} if memory cannot hold such factors for the stack, with their copy in its dtype.
 */
export function checkRoomForSquare(
  op: string,
  { shape, count, rows, columns, dtype }: Stack,
  remedy: string,
): void {
  const side = Math.max(rows, columns);
  const working = isComplexDType(dtype) ? 16 : 8;
  const bytes = count * side * side * (working + (dtype === "float64" ? 0 : dtypeInfo[dtype].itemSize));
  try {
    // Memory that is never written to costs next to nothing.
    newMemory(Math.ceil(bytes / 8)).storage.dispose();
  } catch (cause) {
    if (!(cause instanceof LimitError)) throw cause;
    throw new LimitError(
      `${op}: the ${side} × ${side} factor of shape ${formatShape([...shape, rows, columns])} needs ${bytes} bytes, ` +
        `which is more than memory can hold; use { ${remedy} }`,
      { cause },
    );
  }
}
