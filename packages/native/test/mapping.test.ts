// What mapped arrays do is tested in ndkit/test/mapping-scenarios.mjs. These are the calls that no reader makes.
import { closeSync, openSync, readFileSync } from "node:fs";
import { loadAddon } from "@ndkit/native";
import { expect, onTestFinished, test } from "vitest";
import { lacksAddon } from "./support.ts";

const isWindows = process.platform === "win32";

test.runIf(isWindows && !lacksAddon)("on Windows the addon maps no file, so that it is read", () => {
  expect(loadAddon().mapFile(0, 1, 5)).toBeUndefined();
});

test.skipIf(lacksAddon || isWindows)(
  "the addon refuses ranges, buffers and files that are not what it mapped",
  () => {
    const [addon, bytes, descriptor] = [
      loadAddon(),
      readFileSync(import.meta.filename),
      openSync(import.meta.filename),
    ];
    onTestFinished(() => closeSync(descriptor));
    expect([addon.mapFile(-1, 1, 5), addon.mapFile(descriptor, bytes.length + 1, 5)]).toEqual([
      undefined,
      undefined,
    ]);
    expect(() => addon.mapFile(descriptor, 0, 5)).toThrow(TypeError);

    const canary = addon.mapFile(descriptor, bytes.length, 5);
    const range = new Uint8Array(addon.mapRange(canary, 3, 4));
    expect([new Float64Array(canary)[0], ...range]).toEqual([5, ...bytes.subarray(3, 7)]);
    for (const [start, length] of [
      [-1, 2],
      [0, 0],
      [0, 2 ** 20],
      [2 ** 62, 2 ** 62],
      ["0", 1],
    ])
      for (const call of [addon.mapRange, addon.discardRange])
        expect(() => call(canary, start, length)).toThrow(TypeError);
    for (const other of [new ArrayBuffer(8), new ArrayBuffer(0), undefined])
      expect(() => addon.unmapFile(other)).toThrow(TypeError);
    expect(() => loadAddon().unmapFile(canary)).toThrow(TypeError);

    addon.unmapFile(canary);
    expect([...range]).toEqual([0, 0, 0, 0]);
    expect(() => addon.mapRange(canary, 0, 1)).toThrow(TypeError);
  },
);
