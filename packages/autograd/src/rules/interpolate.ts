import {
  type Cotangent,
  castView,
  gatherAlong,
  immediate,
  mapRow,
  scatter,
  type View,
  type Vjp,
} from "@ndkit/engine";
import { mapRowIn } from "@ndkit/ndarray/internal";

const op = "interp";

const row = mapRowIn("float64");

/** Its inputs are x, the interval of each, the values to the left and the right, and the points and their values. */
export const interpolateRule: Vjp<unknown> = {
  save: ([x, starts, , , points, values]) => [x, starts, points, values],
  pull([g], [x, starts, points, values]) {
    const [zero, last] = [immediate("float64", 0), immediate("int32", points.size - 1)];
    const ends = mapRow("minimum", "int32", mapRow("add", "int32", starts, immediate("int32", 1)), last);
    const at = (table: View, positions: View) => gatherAlong(op, table, 0, positions);
    const [isLeft, isRight] = [row("less", x, at(points, starts)), row("greater", x, at(points, last))];
    const inside = row("where", mapRow("logicalOr", "bool", isLeft, isRight), zero, g);
    const width = row("subtract", at(points, ends), at(points, starts));
    // The last point is an interval of its own, with no width.
    const perWidth = (rise: View) =>
      row("where", row("equal", width, zero), zero, row("divide", rise, width));
    const fraction = perWidth(row("subtract", x, at(points, starts)));
    const ofX = row("multiplyNoNan", inside, perWidth(row("subtract", at(values, ends), at(values, starts))));
    const shared =
      (cotangent: View): Cotangent =>
      (total) => {
        const atEnd = row("multiplyNoNan", cotangent, fraction);
        const adding = { op, axes: [0], place: 0, action: "add" } as const;
        scatter(total, castView(row("subtract", cotangent, atEnd), total.dtype), [starts], adding);
        scatter(total, castView(atEnd, total.dtype), [ends], adding);
      };
    return [
      ofX,
      undefined,
      row("where", isLeft, g, zero),
      row("where", isRight, g, zero),
      shared(row("negative", ofX)),
      shared(inside),
    ];
  },
};
