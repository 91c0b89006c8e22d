// For routines that give the addon a job themselves, where ops with plans would be far slower.
import type { Addon } from "@ndkit/native";
import { currentAddon } from "./devices/select.ts";
import { host } from "./host.ts";
import { activeRecorder } from "./plan.ts";
import type { View } from "./view.ts";

/** The addon, unless the array lies elsewhere, or an `evaluateAsync` would take a plan off the event loop. */
export function addonFor({ storage }: View): Addon | undefined {
  return storage.device === undefined && activeRecorder() === undefined ? currentAddon() : undefined;
}

/** Makes an array's bytes ready, and says where they begin in its storage's `handle`. */
export function byteOffsetOf(view: View): number {
  const { storage, offset, descriptor } = view;
  storage.prepareToRead();
  // An immediate has no memory until it is asked for some.
  if (storage.buffer === undefined) host.read(view, "uint8");
  return storage.byteOffset + offset * descriptor.unit;
}
