// Arrays between devices. `NDArray`'s methods `to` and `toHost` document it.
import { type Device as EngineDevice, notOnHost, toDevice, type View } from "@ndkit/engine";
import { ArgumentError, DTypeError, describe, dtypeInfo } from "@ndkit/primitives";

/** A device with memory of its own, such as `webgpu()` gives. */
export interface Accelerator {
  /** What kind of device it is, such as `"webgpu"`. */
  readonly name: string;
}

/** Where an array's items lie. */
export type Device = "cpu" | Accelerator;

const engineDevices = new WeakMap<Accelerator, EngineDevice>();
const accelerators = new WeakMap<object, Accelerator>();

/** Lets users name one of the engine's devices by `accelerator`. */
export function registerDevice(accelerator: Accelerator, device: EngineDevice): void {
  engineDevices.set(accelerator, device);
  accelerators.set(device, accelerator);
}

export function deviceOf({ storage: { device } }: View): Device {
  return device === undefined ? "cpu" : (accelerators.get(device) as Accelerator);
}

export function moveTo(view: View, wanted: Device): View {
  const op = "to";
  const device = engineDevices.get(wanted as Accelerator);
  if (device === undefined && wanted !== "cpu")
    throw new ArgumentError(
      `${op}: expected "cpu" or a device from await webgpu(), received ${describe(wanted)}`,
    );
  const { dtype, storage } = view;
  if (storage.device === device) return view;
  if (storage.device !== undefined) throw notOnHost(op, storage.device.name);
  const { kind } = dtypeInfo[dtype];
  if (dtype === "float64" || kind === "complex" || view.descriptor.isText) {
    const advice = kind === "float" ? '; use astype("float32") first' : "";
    throw new DTypeError(
      `${op}: ${device?.name} takes bools, integers and floats of up to 32 bits, received ${dtype}${advice}`,
    );
  }
  return toDevice(view, device);
}
