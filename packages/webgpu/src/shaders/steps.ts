// A program's maps and copies as statements. Each slot is a `let`, which is written when it is first asked for.
import type { ExplainedKernel, Program } from "@ndkit/engine";
import { mapFunction } from "@ndkit/kernels/wgsl";
import type { Signature } from "./pass.ts";
import type { Shader } from "./shader.ts";

export type Step = Program["steps"][number];

export const inputsOf = ({ kernel, slots }: Step) => slots.slice(0, kernel?.inputs.length ?? 1);
export const outputsOf = ({ kernel, slots }: Step) => slots.slice(kernel?.inputs.length ?? 1);

/** @param operandCount How many of its slots are inputs and outputs. */
export function signatureOf({ slots, inputCount }: Program, operandCount: number): Signature {
  const dtypes = slots.map(({ dtype }) => dtype);
  return { reads: dtypes.slice(0, inputCount), writes: dtypes.slice(inputCount, operandCount) };
}

/** The slots that must be computed: the outputs, and the results of checks. */
export function neededSlots({ steps, inputCount }: Program, operandCount: number): number[] {
  const checked = steps
    .filter(({ kernel }) => kernel?.template === "map" && kernel.canFail)
    .flatMap(outputsOf);
  return [
    ...new Set([...Array.from({ length: operandCount - inputCount }, (_, i) => inputCount + i), ...checked]),
  ];
}

/** One scope of a shader. */
export class Steps {
  readonly #shader: Shader;
  readonly #program: Program;
  readonly #positionOf: (slot: number) => string;
  readonly #known: Set<number>;
  readonly #lines: string[] = [];
  /** The condition under which the thread's items are real, so that their failures count. */
  isLive = "true";

  /** @param outer The scope around it, whose slots it can use. */
  constructor(shader: Shader, program: Program, positionOf: (slot: number) => string, outer?: Steps) {
    this.#shader = shader;
    this.#program = program;
    this.#positionOf = positionOf;
    this.#known = new Set(outer === undefined ? [] : outer.#known);
  }

  /** Gives a slot its value. */
  set(slot: number, expression: string): void {
    this.#known.add(slot);
    this.#lines.push(`let slot${slot} = ${expression};`);
  }

  /** The name of a slot's value, which is valid after the statements. An indexed kernel reads the shader's `item`. */
  get(slot: number): string {
    if (this.#known.has(slot)) return `slot${slot}`;
    const { inputCount, steps } = this.#program;
    if (slot < inputCount) this.set(slot, this.#shader.load(slot, this.#positionOf(slot)));
    else this.#run(steps.find((step) => outputsOf(step).includes(slot)) as Step, slot);
    return `slot${slot}`;
  }

  #run(step: Step, result: number): void {
    const kernel = step.kernel as ExplainedKernel | undefined;
    const inputs = inputsOf(step);
    const items = inputs.slice(0, inputs.length - (kernel?.tables ?? 0)).map((slot) => this.get(slot));
    if (kernel === undefined) {
      this.set(result, items[0]);
      return;
    }
    const name = mapFunction(kernel);
    this.set(result, `${name}(${[...items, ...(kernel.isIndexed ? ["item"] : [])]})`);
    if (!kernel.canFail) return;
    const check = { name, dtypes: kernel.inputs.slice(0, items.length), explain: kernel.explain };
    this.#lines.push(`if (hasFailed && ${this.isLive}) { ${this.#shader.report(check, items)} }`);
  }

  /** Gives the statements since the last call. */
  take(): string {
    return this.#lines.splice(0).join("\n");
  }
}
