// The scan template as WebAssembly. Four neighbouring columns go down together, with their totals in registers.
import type { ScanKernel } from "../language/templates.ts";
import { selectTerm, type Term } from "../language/term.ts";
import { both, type FunctionBuilder, int, minus, plus, times } from "./encoding.ts";
import { begin } from "./loops.ts";

export function buildScan(kernel: ScanKernel): FunctionBuilder {
  const { start, combine, finish } = kernel;
  const { code, extent, loadInputs } = begin(kernel);
  const { outer, length, inner, first } = extent;
  const carrier = kernel.outputs[kernel.outputs.length - 1];
  const [running, totals] = code.parameters.slice(-2);

  code.loop(int(0), outer, 1, (o) => {
    code.loop(int(0), inner, 4, (done) => {
      // The last quad spills into the next row, so it goes first, and the others write over what it spilt.
      const column = code.integer(minus(both(minus(inner, int(1)), int(-4)), done)).get;
      const place = code.integer(plus(times(times(o, length), inner), column));
      const home = plus(times(o, inner), column);
      const take = (advance: (item: Term) => Term) => {
        const total = advance(start(loadInputs(place.get)[0]));
        if (finish) code.store(kernel.outputs[0], running, place.get, finish(total));
        code.emit(place.set(plus(place.get, inner)));
        return [total];
      };
      const before = code.load(carrier, totals, home);
      const total = code.carry(
        take((item) => selectTerm(code.splat(first).equal(0), item, combine(before, item))),
      );
      code.loop(int(1), length, 1, () => total.write(take((item) => combine(total.read()[0], item))));
      // The spare lanes lie over totals that are still to be read.
      const isInside = code.lanes(0, 1, 2, 3).less(code.splat(minus(inner, column)));
      code.store(carrier, totals, home, selectTerm(isInside, total.read()[0], before));
    });
  });
  return code;
}
