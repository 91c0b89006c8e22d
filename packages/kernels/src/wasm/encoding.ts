// Just enough of the WebAssembly binary format for a module with one function over an imported memory.

/** Instructions, nested so that they compose without copying. */
export type Code = number | readonly Code[];

function flatten(code: Code, bytes: number[] = []): number[] {
  if (typeof code === "number") bytes.push(code);
  else {
    // This runs before V8 has optimised it, when an iterator or a call for each byte is slow.
    for (let i = 0; i < code.length; i++) {
      const part = code[i];
      if (typeof part === "number") bytes.push(part);
      else flatten(part, bytes);
    }
  }
  return bytes;
}

function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

function signed(value: number): Code {
  return value >= -0x40 && value < 0x40 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

function list(items: readonly Code[]): Code {
  return [unsigned(items.length), items];
}

const sized = (code: Code) => list(flatten(code));
const text = (name: string) => list(Array.from(name, (letter) => letter.charCodeAt(0)));

const I32 = 0x7f;
const I64 = 0x7e;
const F64 = 0x7c;
const V128 = 0x7b;
const NO_RESULT = 0x40;
const END = 0x0b;

export const int = (value: number): Code => [0x41, signed(value)];
export const plus = (a: Code, b: Code): Code => [a, b, 0x6a];
export const minus = (a: Code, b: Code): Code => [a, b, 0x6b];
export const times = (a: Code, b: Code): Code => [a, b, 0x6c];
export const both = (a: Code, b: Code): Code => [a, b, 0x71];
export const equals = (a: Code, b: Code): Code => [a, b, 0x46];
export const below = (a: Code, b: Code): Code => [a, b, 0x48];
export const least = (a: Code, b: Code): Code => [a, b, below(a, b), 0x1b];
/** The i32 that lies `offset` bytes past an address. */
export const intAt = (address: Code, offset: number): Code => [address, 0x28, 2, unsigned(offset)];

export function simd(opcode: number, ...operands: Code[]): Code {
  return [operands, 0xfd, unsigned(opcode)];
}

/** A SIMD load or store, `offset` bytes past its address, which need not be aligned. */
export function access(opcode: number, offset: number, ...operands: Code[]): Code {
  return [simd(opcode, ...operands), 0, unsigned(offset)];
}

export interface Local {
  readonly get: Code;
  readonly set: (value: Code) => Code;
}

function local(index: number): Local {
  return { get: [0x20, unsigned(index)], set: (value) => [value, 0x21, unsigned(index)] };
}

/** Collects the body of a function whose parameters are all i32. */
export class FunctionBuilder {
  readonly parameters: Code[];
  readonly #locals: number[] = [];
  readonly #body: Code[] = [];
  readonly #imports: { name: string; arity: number }[] = [];

  constructor(parameterCount: number) {
    this.parameters = Array.from({ length: parameterCount }, (_, index) => local(index).get);
  }

  emit(...code: Code[]): void {
    this.#body.push(code);
  }

  /** A new i32 variable. */
  integer(initial: Code): Local {
    return this.#declare(I32, initial);
  }

  /** A new i64 variable. */
  long(initial: Code): Local {
    return this.#declare(I64, initial);
  }

  /** A new v128 variable. */
  vector(initial: Code): Local {
    return this.#declare(V128, initial);
  }

  /** A new v128 variable that is set when the function begins. */
  invariant(initial: Code): Local {
    const variable = this.vector(initial);
    this.#body.unshift(this.#body.pop() as Code);
    return variable;
  }

  /** `for (index = from; index < limit; index += step) body(index)` */
  loop(from: Code, limit: Code, step: number, body: (index: Code) => void): Local {
    const index = this.integer(from);
    const end = this.integer(limit);
    this.emit(below(index.get, end.get), 0x04, NO_RESULT, 0x03, NO_RESULT);
    body(index.get);
    this.emit(index.set(plus(index.get, int(step))), below(index.get, end.get), 0x0d, 0, END, END);
    return index;
  }

  /**
   * Runs `body` on each `step` of `count` items, and at least once. The last pass moves back over the one before, so
   * it goes past the end only if it is also the first.
   */
  overlappingLoop(count: Code, step: number, body: (index: Code) => void): void {
    const index = this.integer(int(0));
    const last = this.integer(minus(count, int(step))).get;
    this.emit(0x03, NO_RESULT);
    body(index.get);
    this.emit(index.set(plus(index.get, int(step))), below(index.get, last), 0x0d, 0);
    this.emit(below(index.get, count), index.set(last), 0x0d, 0, END);
  }

  branch(condition: Code, whenTrue: () => void, whenFalse?: () => void): void {
    this.emit(condition, 0x04, NO_RESULT);
    whenTrue();
    this.emit(0x05);
    whenFalse?.();
    this.emit(END);
  }

  /** The instruction that calls a function of JavaScript's `Math` on one or two f64s. */
  callMath(name: string, arity: number): Code {
    return [0x10, unsigned(this.#imports.push({ name, arity }) - 1)];
  }

  /** A module that imports `env.memory` and those functions, and exports this one as `run`. */
  toModule(): Uint8Array<ArrayBuffer> {
    const section = (id: number, ...items: Code[]) => [id, sized(list(items))];
    const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
    // Signature 0 is this function's. Those of Math follow, so that each one's index is its arity.
    const signatures = section(
      1,
      [0x60, list(this.parameters.map(() => I32)), 0],
      [0x60, list([F64]), list([F64])],
      [0x60, list([F64, F64]), list([F64])],
    );
    const imports = section(
      2,
      [text("env"), text("memory"), 2, 0, 0],
      ...this.#imports.map(({ name, arity }) => [text("Math"), text(name), 0, arity]),
    );
    const declaration = section(3, 0);
    const functionExport = section(7, [text("run"), 0, unsigned(this.#imports.length)]);
    const code = section(10, sized([list(this.#locals.map((type) => [1, type])), this.#body, END]));
    return new Uint8Array(flatten([header, signatures, imports, declaration, functionExport, code]));
  }

  #declare(type: number, initial: Code): Local {
    const variable = local(this.parameters.length + this.#locals.length);
    this.#locals.push(type);
    this.emit(variable.set(initial));
    return variable;
  }
}
