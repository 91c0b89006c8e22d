// The libraries that are timed, behind one interface.
import { existsSync, readFileSync } from "node:fs";
import { hasNumPy, NumPy, RawArray } from "@ndkit/oracle";
import * as nd from "ndkit";
import { asyncTimerFor, type Timer, timerFor } from "./measure.ts";
import type { AnyRow } from "./row.ts";

export type Inputs = readonly (nd.NDArray | string)[];

/** One row, ready to be timed. */
export interface Entry {
  readonly timer: Timer;
  /** What one call gave, to be checked against NumPy's result. */
  readonly result?: unknown;
  release?(): void;
}

export interface Contender {
  readonly name: string;
  /** If so, a result is checked only loosely, to show that the right work is timed. */
  readonly isPeer?: boolean;
  /** Gives undefined if the library cannot do the row. */
  enter(row: AnyRow, inputs: Inputs): Promise<Entry | undefined>;
  close?(): void;
}

export function ndkit(name: string, settings: nd.Settings, { disposes = false } = {}): Contender {
  const configure = () => nd.configure({ backend: undefined, threads: undefined, ...settings });
  return {
    name,
    async enter(row, inputs) {
      configure();
      const job = row.ndkit.bind(undefined, ...inputs);
      const first = job();
      const timed = disposes ? () => (job() as nd.NDArray).dispose() : job;
      const timer = first instanceof Promise ? asyncTimerFor(timed) : timerFor(timed);
      return {
        result: row.digest ? row.digest.ndkit((await first) as never) : await first,
        timer(calls) {
          configure();
          return timer(calls);
        },
      };
    },
  };
}

/** Python at its best: free to choose its own BLAS kernels, and with as many threads as we have. */
async function startPython(threads: number, executable?: string): Promise<NumPy> {
  const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...env } = process.env;
  const python = new NumPy({ ...env, OPENBLAS_NUM_THREADS: String(threads) }, executable);
  await python.setup(readFileSync(new URL("peer.py", import.meta.url), "utf8"));
  return python;
}

async function enterPython(
  python: NumPy,
  prepare: string,
  sources: string[],
  inputs: Inputs,
): Promise<Entry> {
  const sent = inputs.map((input) => (typeof input === "string" ? input : RawArray.of(input)));
  const result = await python.call(prepare, ...sources, ...sent);
  return { result, timer: (calls) => python.call("seconds_for", calls) };
}

export async function startNumPy(threads: number): Promise<Contender> {
  const python = await startPython(threads);
  return {
    name: `NumPy ${await python.call("lambda: np.__version__")}`,
    enter: (row, inputs) =>
      enterPython(python, "prepare", [row.numpy, row.digest?.numpy ?? "lambda x: x"], inputs),
    close: () => python.close(),
  };
}

/** It has a process of its own, and the variable TORCH_PYTHON may name another Python for it. */
export async function startTorch(threads: number): Promise<Contender | undefined> {
  const executable = process.env.TORCH_PYTHON;
  if (!hasNumPy(executable)) return undefined;
  const python = await startPython(threads, executable);
  const version = await python.call("start_torch", threads);
  if (!version) {
    python.close();
    return undefined;
  }
  return {
    name: `PyTorch ${version}`,
    isPeer: true,
    enter: async ({ torch }, inputs) =>
      torch ? enterPython(python, "prepare_torch", [torch], inputs) : undefined,
    close: () => python.close(),
  };
}

/** What each module in ../peers exports. */
interface JavaScriptPeer {
  load(items: unknown, shape: readonly number[]): unknown;
  read(result: unknown): ArrayLike<number>;
  dispose(array: unknown): void;
  finish?(result: unknown): Promise<unknown>;
  readonly kernels: Partial<Record<string, (...inputs: unknown[]) => unknown>>;
}

/** For each module in ../peers, the package that it stands for. */
export const JAVASCRIPT_PEERS = {
  "numpy-ts": "numpy-ts",
  "jax-js": "@jax-js/jax",
  tfjs: "@tensorflow/tfjs-backend-wasm",
};

export async function startJavaScriptPeer(name: string, packageName: string): Promise<Contender | undefined> {
  const manifest = new URL(`../peers/node_modules/${packageName}/package.json`, import.meta.url);
  if (!existsSync(manifest)) return undefined;
  const peer: JavaScriptPeer = await import(new URL(`../peers/${name}.js`, import.meta.url).href);
  return {
    name: `${name} ${JSON.parse(readFileSync(manifest, "utf8")).version}`,
    isPeer: true,
    async enter({ js = "" }, inputs) {
      const arrays = (inputs as nd.NDArray[]).map((input) =>
        peer.load(input.toTypedArray(), [...input.shape]),
      );
      const release = () => arrays.forEach(peer.dispose);
      const job = peer.kernels[js]?.bind(undefined, ...arrays);
      if (job === undefined) {
        release();
        return undefined;
      }
      const first = job();
      const result = nd.asarray(Float32Array.from(peer.read(first)));
      peer.dispose(first);
      const { finish, dispose } = peer;
      const timer = finish
        ? asyncTimerFor(() => finish(job()).then(dispose))
        : timerFor(() => dispose(job()));
      return { result, timer, release };
    },
  };
}
