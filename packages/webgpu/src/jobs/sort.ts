// A stable merge sort, with a thread for each item. An item's place in a merged run is the sum of its ranks in the runs
// that are merged, each of which a binary search finds. Only the first `kept` items of a run go on.
import type { Job, SortGeometry } from "@ndkit/engine";
import { typeOf } from "@ndkit/kernels/wgsl";
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import type { Gpu } from "../runtime/gpu.ts";
import { type Argument, jobOf, NO_ARRAY, Pass, type Scratch } from "../shaders/pass.ts";
import { ITEM_WORK, type Shader } from "../shaders/shader.ts";

/** How many runs a pass merges: at first single items, whose ranks are simply counted. */
const FIRST_WAYS = 128;
const WAYS = 8;

export interface Ordering extends Pick<SortGeometry, "dtype" | "rows" | "length" | "kept"> {
  /** Items are put in the order of these. */
  readonly keyDType: "uint32" | "uint64";
  /** The body of a function that gives the key of an item `x`. */
  keyOf(shader: Shader): string;
  /** The result has the items, their indices, or both their keys and their indices. */
  readonly gives: "items" | "indices" | "pairs";
}

/** One round of merging. It reads the input and the last round's keys and indices, and writes new ones, or the result. */
function mergePass(gpu: Gpu, ordering: Ordering, run: number, ways: number): Pass {
  const { dtype, rows, length, kept, keyDType } = ordering;
  const [isFirst, isLast] = [run === 1, run * ways >= length];
  const gives = isLast ? ordering.gives : "pairs";
  const writes: Record<typeof gives, NumericDType[]> = {
    items: [dtype],
    indices: ["int32"],
    pairs: [keyDType, "int32"],
  };
  const [runs, live] = [Math.ceil(length / run), Math.min(run, kept)];
  return new Pass(gpu, { reads: [dtype, keyDType, "int32"], writes: writes[gives] }, (shader) => {
    const keyAt = (at: string) => {
      if (!isFirst) return shader.load(1, at);
      shader.declare(
        "keyOf",
        () => `fn keyOf(x: ${typeOf(dtype)}) -> ${typeOf(keyDType)} { ${ordering.keyOf(shader)} }`,
      );
      return `keyOf(${shader.load(0, at)})`;
    };
    const isLess = (a: string, b: string) =>
      keyDType === "uint32" ? `(${a} < ${b})` : `lessLong(${a}, ${b})`;
    const comesFirst = (at: string) =>
      `select(${isLess(keyAt(at), "key")}, !${isLess("key", keyAt(at))}, other < own)`;
    const search = `var low = 0u;
      var high = select(min(${shader.uniform(live)}, length - other * run), 0u, other == own);
      while (low < high) {
        let middle = (low + high) / 2u;
        if (${comesFirst("rowStart + other * run + middle")}) { low = middle + 1u; } else { high = middle; }
      }
      rank += low;`;
    const stores = {
      items: () => shader.store(3, "place", shader.load(0, "rowStart + index")),
      indices: () => shader.store(3, "place", "index"),
      pairs: () => shader.store(3, "place", "key") + shader.store(4, "place", "index"),
    };
    const { lines, indices } = shader.unravel("item", [rows, runs, live], "at");
    return shader.forEachItem(
      rows * runs * live,
      `${lines}
      let own = ${indices[1]};
      var rank = ${indices[2]};
      let length = ${shader.uniform(length)};
      let run = ${shader.uniform(run)};
      let inRow = own * run + rank;
      if (inRow >= length) { return; }
      let rowStart = ${indices[0]} * length;
      let key = ${keyAt("rowStart + inRow")};
      let index = ${isFirst ? "inRow" : shader.load(2, "rowStart + inRow")};
      let firstRun = own - own % ${ways}u;
      let endRun = min(firstRun + ${ways}u, ${shader.uniform(runs)});
      for (var other = firstRun; other < endRun; other++) {
        ${isFirst ? `rank += u32(${comesFirst("rowStart + other")});` : search}
      }
      if (rank >= ${shader.uniform(kept)}) { return; }
      let place = ${indices[0]} * ${shader.uniform(isLast ? kept : length)} + firstRun * run + rank;
      ${stores[gives]()}`,
      rows * runs * live * Math.min(ways, runs) * ITEM_WORK,
    );
  });
}

export function sorter(
  gpu: Gpu,
  ordering: Ordering,
): (input: Argument, results: Argument[], scratch: Scratch) => void {
  const { rows, length, keyDType } = ordering;
  const passes = [mergePass(gpu, ordering, 1, FIRST_WAYS)];
  for (let run = FIRST_WAYS; run < length; run *= WAYS) passes.push(mergePass(gpu, ordering, run, WAYS));
  return (input, results, scratch) => {
    const pairs = passes
      .slice(1, 3)
      .map(() => [scratch(keyDType, rows * length), scratch("int32", rows * length)]);
    for (const [i, pass] of passes.entries())
      pass.run([
        input,
        ...(i === 0 ? [NO_ARRAY, NO_ARRAY] : pairs[(i - 1) % 2]),
        ...(i === passes.length - 1 ? results : pairs[i % 2]),
      ]);
  };
}

/** Both zeros have one key, and so have all NaNs. */
function keyOf(shader: Shader, { dtype, descending, nanFirst }: SortGeometry): string {
  const { kind, itemSize } = dtypeInfo[dtype];
  const isWide = itemSize === 8;
  const filled = (isSet: boolean) => `${typeOf(dtype)}(${shader.uniform(isSet ? -1 : 0)})`;
  const sign = kind === "unsigned" ? "" : isWide ? " ^ vec2u(0u, 0x80000000u)" : " ^ 0x80000000u";
  const keyFor = (rank: string) => `${rank}${sign} ^ ${filled(descending)}`;
  if (kind !== "float") return `return ${keyFor("x")};`;
  const rank = isWide ? "rankOfDouble(x)" : "select(x, 0x80000000u - x, x >= 0x80000000u)";
  return `return select(${keyFor(rank)}, ${filled(!nanFirst)}, ${isWide ? "isNanDouble" : "isNanSingle"}(x));`;
}

export function sortJob(gpu: Gpu, geometry: SortGeometry): Job {
  const sort = sorter(gpu, {
    ...geometry,
    keyDType: dtypeInfo[geometry.dtype].itemSize === 8 ? "uint64" : "uint32",
    keyOf: (shader) => keyOf(shader, geometry),
    gives: geometry.givesIndices ? "indices" : "items",
  });
  return jobOf(gpu, ([input, output], scratch) => sort(input, [output], scratch));
}
