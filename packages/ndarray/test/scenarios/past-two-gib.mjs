// Works at the far end of 2^31 + 8 bytes, where an offset cut to 32 bits would go astray.
import * as nd from "@ndkit/ndarray";

const bytes = nd.full([2 ** 28 + 1, 8], 1, { dtype: "uint8" });
bytes.set([-1, -1], 7);
const tail = bytes.slice(`${2 ** 28}:`).reshape([-1]);
console.log(
  JSON.stringify({
    tail: tail.toArray(),
    tailSum: tail.sum().toNumber(),
    sum: bytes.sum().toNumber(),
  }),
);
