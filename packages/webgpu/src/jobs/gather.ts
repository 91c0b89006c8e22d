// Reading by index, with a thread for each item of the result.
import { DTypeError, type GatherGeometry, type Job } from "@ndkit/engine";
import { isNumeric, type NumericDType } from "@ndkit/primitives";
import { sizeOf } from "@ndkit/shape";
import type { Gpu } from "../runtime/gpu.ts";
import { jobOf, Pass } from "../shaders/pass.ts";
import type { Shader } from "../shaders/shader.ts";

export function dtypesOf({
  wholeDType,
  partDType,
}: GatherGeometry): [whole: NumericDType, part: NumericDType] {
  if (isNumeric(wholeDType) && isNumeric(partDType)) return [wholeDType, partDType];
  throw new DTypeError(`webgpu has no ${wholeDType} arrays`);
}

/** The WGSL for a job's picks. A pick's key is how far it lies past the first of the bounds. */
export function picksOf(shader: Shader, { picksDType, bounds, wraps, explain }: GatherGeometry) {
  return {
    keyOf(given: string): string {
      const pick = picksDType === "int32" ? given : `${shader.cast(given, picksDType, "int64")}.x`;
      const length = shader.uniform(bounds.last + 1);
      return wraps
        ? `select(${pick}, ${pick} + ${length}, i32(${pick}) < 0)`
        : `(${pick} - ${shader.uniform(bounds.first)})`;
    },
    pickOf: (key: string) => `(${key} + ${shader.uniform(bounds.first)})`,
    /** A statement that ends the thread if a user's pick is out of range. */
    check(key: string, given: string): string {
      if (!wraps) return "";
      const report = shader.report({ name: "index", dtypes: [picksDType], explain }, [given]);
      return `if (${key} > ${shader.uniform(bounds.last)}) { ${report} return; }`;
    },
  };
}

export function gatherJob(gpu: Gpu, geometry: GatherGeometry): Job {
  const { axes, place, picksDType } = geometry;
  const [dtype] = dtypesOf(geometry);
  const shape = axes.map(({ length }) => length);
  const pass = new Pass(gpu, { reads: [dtype, picksDType], writes: [dtype] }, (shader) => {
    const { keyOf, pickOf, check } = picksOf(shader, geometry);
    const { lines, indices } = shader.unravel("item", shape, "index");
    const inWhole = shader.position(
      indices.with(place, pickOf("key")),
      axes.map(({ stride }) => stride),
    );
    const inPart = shader.position(
      indices,
      axes.map(({ step }) => step),
    );
    return shader.forEachItem(
      sizeOf(shape),
      `${lines}
      let given = ${shader.load(1, indices[place])};
      let key = ${keyOf("given")};
      ${check("key", "given")}
      ${shader.store(2, inPart, shader.load(0, inWhole))}`,
    );
  });
  return jobOf(gpu, ([whole, part, picks]) => pass.run([whole, picks, part]));
}
