// Arrays to and from a device that has memory of its own.
import { apply } from "../apply.ts";
import { describeDense } from "../descriptor.ts";
import type { Device } from "../devices/device.ts";
import { allocate } from "../host.ts";
import type { DeviceAllocation, DeviceMemory } from "../memory/device-memory.ts";
import { type Place, Storage } from "../memory/storage.ts";
import { routine } from "../op.ts";
import { View } from "../view.ts";
import { contiguous, copyView } from "./map.ts";

const uploadOp = routine(
  "to",
  ([view], device: Device) => {
    const { dtype, shape, size, offset, descriptor, storage } = contiguous(view);
    const target = Storage.withoutMemory(size * descriptor.unit, device);
    target.upload(storage, size === 0 ? 0 : offset * descriptor.unit);
    return new View(describeDense(dtype, shape), target, 0);
  },
  {
    gradient: {
      refusal:
        "to: a gradient cannot come back from another device in the same pass, so move x there before grad",
    },
  },
);

/** A new row-major array on `device`, with the items of a numeric one on the host. Without a device it is that one. */
export function toDevice(view: View, device: Place | undefined): View {
  return device === undefined || view.storage.device === device
    ? view
    : apply(uploadOp, [view], device as Device);
}

async function download(view: View): Promise<View> {
  const { dtype, shape, size, offset, descriptor, storage } = contiguous(view);
  storage.prepareToRead();
  const memory = storage.device?.memory as DeviceMemory;
  const { handle } = storage.reserve().deviceAllocation as DeviceAllocation;
  const reading = memory.read(
    handle,
    size === 0 ? 0 : offset * descriptor.unit,
    size * descriptor.unit,
    (bytes) => {
      const result = allocate(dtype, shape);
      result.storage.write("uint8").set(bytes);
      return result;
    },
  );
  if (storage !== view.storage) storage.dispose();
  return reading;
}

const downloadOp = routine(
  "toHost",
  async ([view]) => (view.storage.device === undefined ? copyView(view) : download(view)),
  { gradient: "constant", takesAnyDevice: true },
);

/** A new row-major array on the host, with the items that `view` has now. */
export function toHost(view: View): Promise<View> {
  return apply(downloadOp, [view], undefined);
}
