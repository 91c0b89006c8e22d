// An epoch is the work between one read from the GPU and the next. WebGPU's error scopes catch the device's errors in it,
// and a status buffer catches the first invalid item, such as an index out of range.
import { BackendError, constant, type Explain, host, LimitError, NdkitError } from "@ndkit/engine";
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import { settleAtExit } from "./exit.ts";
import { type Doubts, Verdict } from "./verdicts.ts";

/** A place in a shader at which an item can fail. */
export interface Check {
  /** The kernel's name. */
  readonly name: string;
  /** The dtypes of the items that it reports. */
  readonly dtypes: readonly NumericDType[];
  readonly explain: Explain | undefined;
}

/** The first thread to fail sets word 0 of the status, and then writes these. Each item has room for four words. */
export const Status = { CHECK: 1, ITEMS: 4, BYTES: 256 } as const;

/** Bounds the checks that are kept for a program that never reads. Later ones still fail, but without their details. */
const MAX_CHECKS = 4096;

/** From the outermost. One failed allocation makes all that uses it invalid, so it is the best explanation. */
const SCOPES = ["out-of-memory", "internal", "validation"] as const;

function errorOf(check: Check | undefined, status: Uint32Array): unknown {
  if (check === undefined) return new BackendError("webgpu: an earlier call met an invalid item");
  const { name, dtypes, explain } = check;
  const items = dtypes.map((dtype, i) => {
    const bytes = new Uint8Array(status.buffer, 4 * (Status.ITEMS + 4 * i), dtypeInfo[dtype].itemSize);
    return constant(dtype, [], (view) => host.write(view, "uint8").set(bytes));
  });
  const error = explain?.(items);
  return error instanceof NdkitError ? error : new BackendError(`webgpu: ${name} met an invalid item`);
}

export class Epoch {
  /** Fails on an error of the device's own, after which nothing written in this epoch can be trusted. */
  readonly work = new Verdict();
  /** Fails on an invalid item too, which spoils only the results of calls that check their items. */
  readonly checks = new Verdict();
  readonly ofAnyWrite: Doubts = [this.work];
  readonly ofCheckedWrite: Doubts = [this.work, this.checks];
  readonly #device: GPUDevice;
  readonly #numbers = new Map<Check, number>();

  constructor(device: GPUDevice) {
    this.#device = device;
    for (const scope of SCOPES) device.pushErrorScope(scope);
  }

  get hasChecks(): boolean {
    return this.#numbers.size > 0;
  }

  /** What a shader reports the check as. */
  numberOf(check: Check): number {
    if (!this.#numbers.has(check) && this.#numbers.size < MAX_CHECKS)
      this.#numbers.set(check, this.#numbers.size);
    return this.#numbers.get(check) ?? MAX_CHECKS;
  }

  /** Ends it, and gives the device's first error. */
  async close(): Promise<Error | undefined> {
    const popAll = () => Promise.all(SCOPES.map(() => this.#device.popErrorScope()));
    const errors = (await settleAtExit(popAll)).reverse();
    const cause = errors.find((error) => error !== null);
    if (cause === undefined) return undefined;
    return cause === errors[0]
      ? new LimitError(`webgpu: the device is out of memory: ${cause.message}`, { cause })
      : new BackendError(`webgpu: the device refused some work: ${cause.message}`, { cause });
  }

  /** @param status The status buffer's words, if there were checks and it could be read. */
  settle(error: unknown, status: Uint32Array | undefined): void {
    this.work.settle(error);
    try {
      this.checks.settle(
        status?.[0] ? errorOf([...this.#numbers.keys()][status[Status.CHECK]], status) : error,
      );
    } catch (thrown) {
      this.checks.settle(thrown);
    }
    this.#numbers.clear();
  }
}
