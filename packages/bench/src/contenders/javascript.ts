// The other JavaScript libraries, where they are installed.
import { existsSync, readFileSync } from "node:fs";
import * as nd from "ndkit";
import { asyncTimerFor, timerFor } from "../measure.ts";
import type { Contender } from "./contender.ts";

/** What each module in bench/peers exports. */
interface JavaScriptPeer {
  load(items: unknown, shape: readonly number[]): unknown;
  read(result: unknown): ArrayLike<number>;
  dispose(array: unknown): void;
  finish?(result: unknown): Promise<unknown>;
  readonly kernels: Partial<Record<string, (...inputs: unknown[]) => unknown>>;
}

/** For each module in bench/peers, the package that it stands for. */
export const JAVASCRIPT_PEERS = {
  "numpy-ts": "numpy-ts",
  "jax-js": "@jax-js/jax",
  tfjs: "@tensorflow/tfjs-backend-wasm",
};

/** A module in bench/peers and the version of its package, if that is installed. */
export async function importPeer<Peer>(name: string, packageName: string) {
  const manifest = new URL(`../../peers/node_modules/${packageName}/package.json`, import.meta.url);
  if (!existsSync(manifest)) return undefined;
  const peer: Peer = await import(new URL(`../../peers/${name}.js`, import.meta.url).href);
  return { peer, version: JSON.parse(readFileSync(manifest, "utf8")).version as string };
}

export async function startJavaScriptPeer(name: string, packageName: string): Promise<Contender | undefined> {
  const found = await importPeer<JavaScriptPeer>(name, packageName);
  if (found === undefined) return undefined;
  const { peer, version } = found;
  return {
    name: `${name} ${version}`,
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
