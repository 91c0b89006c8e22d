// Dawn, the WebGPU of Node, has two ways to crash the process when a thread exits:
// - A driver's threads may still be working while `exit` frees their library's data. Destroying a device waits for them.
// - It aborts if one of its promises is still pending. It settles them only in callbacks that it gives to the global
//   `setImmediate`, so those that the event loop will never reach are run here.
//
// Nothing here helps a worker that is terminated, since that runs no more JavaScript.

const isNode = globalThis.process?.versions?.node !== undefined;

const devices = new Set<WeakRef<GPUDevice>>();
/** The callbacks that Dawn has scheduled, and that have not run yet. */
const immediates = new Set<() => void>();
let isListening = false;
let hasExited = false;

/** Replaces `setImmediate` for just this call, since Dawn has no other way to hand over its callbacks. */
function trackImmediates<T>(callDawn: () => T): T {
  const { setImmediate } = globalThis;
  const schedule = (callback: () => void) => {
    const run = () => {
      // One that polls schedules the next.
      if (immediates.delete(run)) trackImmediates(callback);
    };
    immediates.add(run);
    return setImmediate(run);
  };
  globalThis.setImmediate = schedule as typeof setImmediate;
  try {
    return callDawn();
  } finally {
    globalThis.setImmediate = setImmediate;
  }
}

function shutDown(): void {
  hasExited = true;
  for (const device of devices) device.deref()?.destroy();
  // The loop also visits those that are added on the way.
  for (const run of immediates) run();
}

/**
 * Makes a call to an adapter or a device, and has its promise settled if the thread exits first. Every call that gives a
 * promise must come here: Dawn polls for all of them in one chain of callbacks, which the first call starts.
 */
export function settleAtExit<T>(callDawn: () => Promise<T>): Promise<T> {
  if (!isNode) return callDawn();
  const promise = trackImmediates(callDawn);
  // A later listener for `exit` has begun a read.
  if (hasExited) shutDown();
  return promise;
}

/** Has the device destroyed when the process or the worker exits, unless it is lost or collected first. */
export function destroyAtExit(device: GPUDevice): void {
  if (!isNode) return;
  // It stays, since a read may outlive its device. It goes first, since no listener runs after one that throws or exits.
  if (!isListening) process.prependListener("exit", shutDown);
  isListening = true;
  const reference = new WeakRef(device);
  devices.add(reference);
  device.lost.then(() => devices.delete(reference));
}
