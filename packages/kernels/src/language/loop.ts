// The part of a map's loop that is the same on every target.
import type { Loop, MapKernel, Table } from "./templates.ts";
import type { Term } from "./term.ts";
import { constant, type ScalarType, select, Value } from "./value.ts";

/** Every load is clamped here, so that no kernel can read outside a table. */
function table(input: number, type: ScalarType, length: Value): Table {
  const last = length.subtract(1);
  const at = (position: Value) => {
    const inside = select(position.less(0), 0, select(position.greater(last), last, position));
    return new Value("load", type, [inside], input);
  };
  return { last, at };
}

/** How an emitter reads what a body needs. Inputs go by their number among the kernel's. */
export interface Reader {
  item(input: number): Term;
  tableLength(input: number): Value;
  index(): Value;
}

/** Records one item's pass through a kernel's body. */
export function traceItem(kernel: MapKernel, read: Reader): { result: Term; fails: Value } {
  const firstTable = kernel.inputs.length - (kernel.tables ?? 0);
  let fails = constant("bool", 0);
  const loop: Loop = {
    get index() {
      if (kernel.isIndexed) return read.index();
      throw new TypeError(`the kernel ${kernel.name} reads the index, but is not marked isIndexed`);
    },
    tables: kernel.inputs
      .slice(firstTable)
      .map((type, i) => table(firstTable + i, type as ScalarType, read.tableLength(firstTable + i))),
    failIf(condition) {
      if (!kernel.canFail) throw new TypeError(`the kernel ${kernel.name} fails, but is not marked canFail`);
      fails = fails.or(condition);
    },
  };
  const items = kernel.inputs.slice(0, firstTable).map((_, input) => read.item(input));
  const result = kernel.body(items, loop);
  return { result, fails };
}

/** The result of a kernel whose body needs only its items, for use inside another. */
export function inline(kernel: MapKernel, ...items: Term[]): Term {
  return kernel.body(items, undefined as never);
}
