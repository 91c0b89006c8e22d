// The inner loop of Melissa O'Neill's PCG64 (XSL RR 128/64). It is written as WebAssembly, on every backend,
// because JavaScript has no 64-bit multiplication short of a BigInt for each draw.
import { type Code, FunctionBuilder, int, plus, times } from "@ndkit/kernels/assembler";
import { BackendError } from "@ndkit/ndarray";

export const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

/** The most draws that one run makes. They stay in the first-level cache until they are copied out. */
export const MAX_RUN = 2048;

/** Byte addresses in the kernel's memory. A 128-bit number has its low half first. */
const [STATE, INCREMENT, FACTOR, OFFSET, SCALE, DRAWS] = [0, 16, 32, 48, 56, 64];

const binary =
  (opcode: number) =>
  (a: Code, b: Code): Code => [a, b, opcode];
const [add, multiply, and, xor, shiftRight, rotateRight] = [0x7c, 0x7e, 0x83, 0x85, 0x88, 0x8a].map(binary);
const [addFloats, multiplyFloats] = [0xa0, 0xa2].map(binary);
const toFloat = (long: Code): Code => [long, 0xb9];
const widen = (word: number): Code => [int(word), 0xad];
const float = (value: number): Code => [0x44, ...new Uint8Array(Float64Array.of(value).buffer)];
const load = (address: number): Code => [int(address), 0x29, 3, 0];
const loadFloat = (address: number): Code => [int(address), 0x2b, 3, 0];
const store = (address: Code, long: Code): Code => [address, long, 0x37, 3, 0];
const storeFloat = (address: Code, value: Code): Code => [address, value, 0x39, 3, 0];

const lowWord = (long: Code) => and(long, widen(-1));
const highWord = (long: Code) => shiftRight(long, widen(32));

/** A module whose `run(count)` takes that many steps, and hands the 64 bits of each to `write`. */
function emitKernel(write: (address: Code, bits: Code) => Code): Uint8Array<ArrayBuffer> {
  const code = new FunctionBuilder(1);
  const keep = (value: Code) => code.long(value).get;
  const [low, high] = [code.long(load(STATE)), code.long(load(STATE + 8))];
  const [incrementLow, incrementHigh, factorLow, factorHigh] = [
    INCREMENT,
    INCREMENT + 8,
    FACTOR,
    FACTOR + 8,
  ].map((address) => keep(load(address)));
  const wordsOf = (long: Code) => [keep(lowWord(long)), keep(highWord(long))];
  const [[i0, i1], [f0, f1]] = [wordsOf(incrementLow), wordsOf(factorLow)];

  code.loop(int(DRAWS), plus(int(DRAWS), times(code.parameters[0], int(8))), 8, (address) => {
    // What low × factorLow + incrementLow carries into the high half, from products of 32-bit words.
    const [s0, s1] = wordsOf(low.get);
    const first = add(multiply(s0, f0), i0);
    const second = keep(add(add(multiply(s1, f0), i1), highWord(first)));
    const third = add(multiply(s0, f1), lowWord(second));
    const carry = add(add(multiply(s1, f1), highWord(second)), highWord(third));
    const rest = add(add(multiply(low.get, factorHigh), incrementHigh), carry);
    code.emit(
      high.set(add(multiply(high.get, factorLow), rest)),
      low.set(add(multiply(low.get, factorLow), incrementLow)),
      write(address, rotateRight(xor(low.get, high.get), shiftRight(high.get, widen(58)))),
    );
  });
  code.emit(store(int(STATE), low.get), store(int(STATE + 8), high.get));
  return code.toModule();
}

function writeDouble(address: Code, bits: Code): Code {
  const fraction = multiplyFloats(toFloat(shiftRight(bits, widen(11))), float(2 ** -53));
  return storeFloat(address, addFloats(loadFloat(OFFSET), multiplyFloats(loadFloat(SCALE), fraction)));
}

type Run = (count: number) => void;

/** Each method moves `registers` on: the four words of a state, then those of an increment, lowest first. */
class Kernel {
  readonly #registers: Int32Array;
  readonly #words: Int32Array;
  readonly #doubles: Float64Array;
  readonly #runWords: Run;
  readonly #runDoubles: Run;

  constructor() {
    if (typeof WebAssembly === "undefined") throw new BackendError("random: this runtime has no WebAssembly");
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
    [this.#runWords, this.#runDoubles] = [store, writeDouble].map((write) => {
      const module = new WebAssembly.Module(emitKernel(write));
      return new WebAssembly.Instance(module, { env: { memory } }).exports.run as Run;
    });
    new BigUint64Array(memory.buffer, FACTOR).set([MULTIPLIER, MULTIPLIER >> 64n]);
    this.#registers = new Int32Array(memory.buffer, STATE, 8);
    this.#words = new Int32Array(memory.buffer);
    this.#doubles = new Float64Array(memory.buffer);
  }

  /** The low and the high word of each of `count` draws. The next run overwrites them. */
  words(registers: Int32Array, count: number): Int32Array {
    this.#run(this.#runWords, registers, count);
    return this.#words.subarray(DRAWS / 4, DRAWS / 4 + 2 * count);
  }

  /** `offset + scale × u` for each of `count` draws `u` in [0, 1). The next run overwrites them. */
  doubles(registers: Int32Array, count: number, offset: number, scale: number): Float64Array {
    this.#doubles[OFFSET / 8] = offset;
    this.#doubles[SCALE / 8] = scale;
    this.#run(this.#runDoubles, registers, count);
    return this.#doubles.subarray(DRAWS / 8, DRAWS / 8 + count);
  }

  #run(run: Run, registers: Int32Array, count: number): void {
    this.#registers.set(registers);
    run(count);
    registers.set(this.#registers);
  }
}

let shared: Kernel | undefined;

export function kernel(): Kernel {
  shared ??= new Kernel();
  return shared;
}
