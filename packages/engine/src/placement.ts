// Which device an op runs on, and how its inputs get there.
//
// An op runs where its inputs are. A host array that a user holds stays on the host, and does not mix with those of
// another device. Any other has no device of its own: a number, a list, or what the library made for itself. It is
// copied to the device of what it meets or, if it is written to, moves there.
import { DTypeError } from "@ndkit/primitives";
import { formatShape } from "@ndkit/shape";
import { describeDense } from "./descriptor.ts";
import type { Device } from "./devices/device.ts";
import { BackendError } from "./errors.ts";
import type { DeviceMemory } from "./memory/device-memory.ts";
import { MAX_IMMEDIATE_BYTES, Storage } from "./memory/storage.ts";
import { isInRoutine } from "./routine-depth.ts";
import { View } from "./view.ts";

/** The device of the first of these that is not on the host. */
export function deviceOf(views: readonly View[]): Device | undefined {
  for (let i = 0; i < views.length; i++) {
    const { device } = views[i].storage;
    if (device !== undefined) return device as Device;
  }
  return undefined;
}

/** An array of no items, which as an input brings an op to that device. */
export function anchorOn(device: Device): View {
  return new View(describeDense("bool", [0]), Storage.withoutMemory(0, device), 0);
}

/** @throws {@link BackendError} for an input that cannot come to the device, and {@link DTypeError} for text. */
export function checkPlaces(op: string, device: Device, inputs: readonly View[], writes: boolean): void {
  for (const [i, { storage, dtype, shape, descriptor }] of inputs.entries()) {
    if (storage.device === device) continue;
    if (descriptor.isText) throw new DTypeError(`${op}: ${device.name} has no ${dtype} arrays`);
    // A typed array over the old bytes would not see the write.
    const isPinned = writes && i === 0 && (storage.isExposed || isInRoutine());
    if (storage.device === undefined && !storage.isClaimed && !isPinned) continue;
    const other = storage.device === undefined ? "the cpu" : `another ${storage.device.name} device`;
    throw new BackendError(
      `${op}: expected arrays on one device, but one is on ${device.name} and the ${dtype} array of shape ` +
        `${formatShape(shape)} is on ${other}; move one with to(device) or toHost()`,
    );
  }
}

/** A storage on the device with the bytes of a host one, unless those are an immediate's, which travel with each job. */
export function onDevice(storage: Storage, device: Device): Storage {
  if (storage.device !== undefined) return storage;
  if (storage.byteLength > MAX_IMMEDIATE_BYTES) return storage.copyTo(device);
  storage.prepareToRead();
  return storage.isImmediate ? storage.copyOfImmediate() : storage.copyTo(device);
}

/** The inputs of a plan, which have passed {@link checkPlaces}, with all of them in the device's reach. */
export function placeAll(
  device: Device,
  inputs: readonly View[],
  written: readonly number[],
): readonly View[] {
  for (const i of written) if (inputs[i].storage.device === undefined) inputs[i].storage.moveTo(device);
  if (inputs.every(({ storage }) => storage.device !== undefined)) return inputs;
  return inputs.map((view) => {
    const storage = onDevice(view.storage, device);
    return storage === view.storage ? view : new View(view.descriptor, storage, view.offset);
  });
}

/** Notes that these arrays, which have been computed, are of no use if one of the device's latest checks fails. */
export function doubtAll(device: Device, views: readonly View[]): void {
  for (const { storage } of views)
    if (storage.deviceAllocation) (device.memory as DeviceMemory).doubt(storage.deviceAllocation.handle);
}
