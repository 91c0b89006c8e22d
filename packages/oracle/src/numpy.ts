import { spawn, spawnSync } from "node:child_process";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { DType } from "@ndkit/primitives";
import { decode, encode } from "./wire.ts";

const defaultPython = process.env.PYTHON ?? "python3";

/** Whether there is a Python with NumPy 2.1 or later. The variable `PYTHON` names the one to use. */
export function hasNumPy(python = defaultPython): boolean {
  const check = "import numpy; assert numpy.lib.NumpyVersion(numpy.__version__) >= '2.1.0'";
  return spawnSync(python, ["-c", check]).status === 0;
}

/** What a function returned, or the error with which it refused its arguments. */
export type Answer = { value: unknown; refusal?: undefined } | { refusal: string };

export function startPython(env = process.env, python = defaultPython) {
  const server = fileURLToPath(new URL("server.py", import.meta.url));
  return spawn(python, [server], { env, stdio: ["pipe", "pipe", "inherit"] });
}

/** The pipes of a Python that relay.ts starts. */
function reachPython(relay: string, python: string) {
  const [port, password] = relay.split(" ");
  const socket = connect({ port: Number(port), host: "127.0.0.1", noDelay: true });
  socket.write(`${password}${python}\n`);
  return { stdin: socket, stdout: socket };
}

/** A live Python process. Await each request before making the next. */
export class NumPy {
  readonly #process;
  readonly #replies;

  constructor(env = process.env, python = defaultPython) {
    this.#process = env.NUMPY_RELAY ? reachPython(env.NUMPY_RELAY, python) : startPython(env, python);
    this.#replies = createInterface({ input: this.#process.stdout })[Symbol.asyncIterator]();
  }

  /** Runs statements, whose names later requests can use. */
  async setup(source: string): Promise<void> {
    await this.#request({ setup: source });
  }

  /** Calls the function that a Python expression gives. `standIns` converts arrays of some dtypes first. */
  async ask(
    source: string,
    args: readonly unknown[] = [],
    options = {},
    standIns: Partial<Record<DType, DType>> = {},
  ): Promise<Answer> {
    const reply = await this.#request({
      function: source,
      arguments: encode(args),
      options: encode(options),
      standIns,
    });
    return reply.refusal === undefined ? { value: decode(reply.value) } : { refusal: reply.refusal };
  }

  /** As {@link ask}, but a refusal throws. */
  async call<T>(source: string, ...args: unknown[]): Promise<T> {
    const answer = await this.ask(source, args);
    if (answer.refusal !== undefined) throw new Error(`NumPy refused ${source}: ${answer.refusal}`);
    return answer.value as T;
  }

  close(): void {
    this.#process.stdin.end();
  }

  async #request(request: object): Promise<{ value?: unknown; refusal?: string }> {
    this.#process.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value: line } = await this.#replies.next();
    const reply = done ? { failure: "Python has stopped" } : JSON.parse(line);
    if (reply?.failure) throw new Error(reply.failure);
    return reply;
  }
}
