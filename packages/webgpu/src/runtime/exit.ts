// Under Node, a driver's threads would still be working while `exit` frees their library's data, and crash the process.
// Destroying a device waits for them.

const devices = new Set<WeakRef<GPUDevice>>();

function destroyAll(): void {
  for (const device of devices) device.deref()?.destroy();
}

/** Has the device destroyed when the process or the worker exits, unless it is lost or collected first. */
export function destroyAtExit(device: GPUDevice): void {
  const { process } = globalThis;
  if (process?.versions?.node === undefined) return;
  const reference = new WeakRef(device);
  if (devices.size === 0) process.on("exit", destroyAll);
  devices.add(reference);
  device.lost.then(() => {
    devices.delete(reference);
    if (devices.size === 0) process.off("exit", destroyAll);
  });
}
