// The inner loop of PCG64 as WebAssembly, which unlike JavaScript can multiply 64-bit integers.
import { type Code, FunctionBuilder, int, plus, times } from "@ndkit/kernels/assembler";
import { BackendError } from "@ndkit/ndarray";
import { type Draws, MULTIPLIER, REGISTER_WORDS } from "./pcg64-registers.ts";

/** The most draws that one run makes. They stay in the first-level cache until they are copied out. */
const MAX_RUN = 2048;

/** Byte addresses in the kernel's memory, which begins with the registers. */
const [STATE, INCREMENT, OFFSET, SCALE, FACTOR, DRAWS] = [0, 16, 32, 40, 48, 64];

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

function instantiate() {
  if (typeof WebAssembly === "undefined") throw new BackendError("random: this runtime has no WebAssembly");
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
  const { buffer } = memory;
  const compile = (write: typeof store) => {
    const module = new WebAssembly.Module(emitKernel(write));
    return new WebAssembly.Instance(module, { env: { memory } }).exports.run as Run;
  };
  new BigUint64Array(buffer, FACTOR).set([MULTIPLIER, MULTIPLIER >> 64n]);
  return {
    registers: new Int32Array(buffer, STATE, REGISTER_WORDS),
    bits: { run: compile(store), items: new Int32Array(buffer, DRAWS) },
    doubles: { run: compile(writeDouble), items: new Float64Array(buffer, DRAWS) },
  };
}

let kernel: ReturnType<typeof instantiate> | undefined;

export function drawInWasm(registers: Int32Array, output: Draws, first: number, count: number): void {
  kernel ??= instantiate();
  const { run, items } = output instanceof Float64Array ? kernel.doubles : kernel.bits;
  const perDraw = 8 / output.BYTES_PER_ELEMENT;
  kernel.registers.set(registers);
  for (let done = 0; done < count; done += MAX_RUN) {
    const draws = Math.min(count - done, MAX_RUN);
    run(draws);
    output.set(items.subarray(0, draws * perDraw), first + done * perDraw);
  }
  registers.set(kernel.registers);
}
