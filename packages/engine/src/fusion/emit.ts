// A group as one job: a program on tiles.
import type { NumericDType } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import { describeDense } from "../descriptor.ts";
import type { Device } from "../devices/device.ts";
import { Program, programFor } from "../lowering/program.ts";
import { tileMap, tileReduce } from "../lowering/tiling.ts";
import type { Access, Launch, Loop, ReduceLoop } from "../operation.ts";
import { View } from "../view.ts";
import type { Group } from "./group.ts";
import type { Term } from "./terms.ts";

function launch(
  device: Device,
  program: Program,
  operands: readonly Access[],
  shape: Dims,
  reduced: ReduceLoop["reduced"] | undefined,
): Launch {
  // An access from a loop over rows stands still along their items.
  const strides = operands.map((access) => shape.map((_, axis) => access.strides[axis] ?? 0));
  const items = device.tileItems(program);
  const geometry =
    reduced === undefined
      ? tileMap(program, shape, strides, items)
      : tileReduce(program, shape, strides, reduced, items);
  const views = operands.map(
    ({ storage, dtype, offset }) => new View(describeDense(dtype, []), storage, offset),
  );
  return { kind: "job", job: device.tiles(geometry), views, written: views.slice(program.inputCount) };
}

/** A loop that has nothing to be fused with. */
export function emitLoop(device: Device, loop: Loop): Launch {
  const operands = [...loop.inputs, ...loop.outputs];
  const reduced = loop.kind === "reduce" ? loop.reduced : undefined;
  return launch(
    device,
    programFor(loop.kernel, operands, reduced !== undefined),
    operands,
    loop.shape,
    reduced,
  );
}

/** A slot of the program, before it is known which are operands and so what their numbers are. */
interface Register {
  readonly dtype: NumericDType;
  readonly isReduced: boolean;
  /** Where it is loaded from or stored to. */
  access: Access | undefined;
  readonly isInput: boolean;
}

/**
 * @param loadOf The term that would load what an access stores.
 * @param isKept Whether anything outside the group reads what an access stores.
 */
export function emitGroup(
  device: Device,
  group: Group,
  loadOf: (access: Access) => Term,
  isKept: (access: Access) => boolean,
): Launch {
  const { rowAxes } = group;
  const registers: Register[] = [];
  const steps: { kernel: Loop["kernel"]; registers: Register[] }[] = [];
  const [ofItems, ofRows] = [new Map<Term, Register>(), new Map<Term, Register>()];
  const reductions = new Map<string, Register[]>();
  const allocate = (dtype: NumericDType, isReduced: boolean, access?: Access) => {
    registers.push({ dtype, isReduced, access, isInput: access !== undefined });
    return registers[registers.length - 1];
  };
  const compute = (kernel: Loop["kernel"], inputs: Register[], dtype: NumericDType, isReduced: boolean) => {
    const result = allocate(dtype, isReduced);
    steps.push({ kernel, registers: [...inputs, result] });
    return result;
  };

  const registerOf = (term: Term, isReduced: boolean): Register => {
    const known = isReduced ? ofRows : ofItems;
    let register = known.get(term);
    if (register !== undefined) return register;
    const { access, kernel, operands, dtype } = term;
    if (access !== undefined && !group.forwarded.has(term)) {
      register = allocate(dtype, isReduced, access);
    } else if (!isReduced && term.depth <= rowAxes) {
      register = compute(undefined, [registerOf(term, true)], dtype, false);
    } else {
      const inputs = operands.map((operand) => registerOf(operand, isReduced));
      register = compute(kernel, inputs, dtype, isReduced);
    }
    known.set(term, register);
    return register;
  };

  for (const { loop, values } of group.regions) {
    const isOverRows = loop.shape.length < group.shape.length;
    let results = values.map((value) => registerOf(value, isOverRows));
    if (loop.kind === "reduce") {
      const inputs = results;
      const key = `${loop.kernel.name} ${values.map(({ id }) => id)}`;
      results = reductions.get(key) ?? loop.kernel.outputs.map((dtype) => allocate(dtype, true));
      if (!reductions.has(key)) steps.push({ kernel: loop.kernel, registers: [...inputs, ...results] });
      reductions.set(key, results);
    }
    for (const [i, access] of loop.outputs.entries()) {
      const result = results[i];
      (result.isReduced ? ofRows : ofItems).set(loadOf(access), result);
      if (!isKept(access)) continue;
      const isTaken = result.access !== undefined;
      (isTaken ? compute(undefined, [result], result.dtype, result.isReduced) : result).access = access;
    }
  }

  const inputs = registers.filter(({ isInput }) => isInput);
  const operands = [
    ...inputs,
    ...registers.filter(({ isInput, access }) => !isInput && access !== undefined),
  ];
  const program = new Program(inputs.length);
  const slots = new Map<Register, number>();
  for (const register of new Set([...operands, ...registers]))
    slots.set(register, program.addSlot(register.dtype, register.isReduced));
  for (const step of steps) {
    program.addStep(
      step.kernel,
      step.registers.map((register) => slots.get(register) as number),
    );
  }
  const accesses = operands.map(({ access }) => access as Access);
  return launch(device, program, accesses, group.shape, group.reduced);
}
