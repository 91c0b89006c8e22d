// Some float32 kernels take a short cut through float64. Where that is emulated, they go the long way.
let isQuick = true;

/** Whether the target of the body that is running has float64 in hardware. */
export function hasDoubles(): boolean {
  return isQuick;
}

export function withoutDoubles<T>(body: () => T): T {
  isQuick = false;
  try {
    return body();
  } finally {
    isQuick = true;
  }
}
