// Work that passes an adapter's limits. The adapters here claim far lower ones than they have, so that small arrays do.
import * as nd from "ndkit";
import { expect, test } from "vitest";
import { below, normal, onEachDriver, openWith, whole } from "./compare.ts";

const limits = {
  maxBufferSize: 2 ** 20,
  maxStorageBufferBindingSize: 2 ** 14,
  maxStorageBuffersPerShaderStage: 8,
  maxComputeWorkgroupsPerDimension: 5,
};

/** A device that has those limits and no subgroups, and that throws where WebGPU would refuse. */
function restrict(device) {
  const { createBindGroup, createCommandEncoder } = device;
  const alignment = device.limits.minUniformBufferOffsetAlignment;
  Object.defineProperty(device, "limits", {
    value: { ...limits, minUniformBufferOffsetAlignment: alignment },
  });
  Object.defineProperty(device, "features", { value: new Set() });
  device.createBindGroup = (descriptor) => {
    const storage = descriptor.entries.slice(1).map(({ resource }) => resource.size ?? resource.buffer.size);
    expect(storage.length).toBeLessThanOrEqual(limits.maxStorageBuffersPerShaderStage);
    expect(Math.max(...storage)).toBeLessThanOrEqual(limits.maxStorageBufferBindingSize);
    return createBindGroup.call(device, descriptor);
  };
  device.createCommandEncoder = () => {
    const encoder = createCommandEncoder.call(device);
    const { beginComputePass } = encoder;
    encoder.beginComputePass = () => {
      const pass = beginComputePass.call(encoder);
      const { dispatchWorkgroups } = pass;
      pass.dispatchWorkgroups = (...grid) => {
        expect(Math.max(...grid)).toBeLessThanOrEqual(limits.maxComputeWorkgroupsPerDimension);
        dispatchWorkgroups.apply(pass, grid);
      };
      return pass;
    };
    return encoder;
  };
}

onEachDriver(
  (own) => {
    const total = (...terms) => terms.reduce((sum, term) => sum.add(term));

    test("a chain may have more inputs than a shader can bind", () =>
      own.same(
        total,
        Array.from({ length: 30 }, () => normal(50)),
      ));

    test("and more scalars that are on the device", () =>
      own.same(total, [normal(50), ...Array.from({ length: 30 }, () => normal())]));

    test("and more results", () =>
      own.same((x) => Array.from({ length: 12 }, (_, i) => x.add(i)), [normal(50)]));

    test("arrays may be larger than a binding, and take more workgroups than a dispatch", () =>
      own.same(
        (a, b, picks) => [
          a.add(b).multiply(a.flip()).subtract(b.flip()),
          a.astype("int16"),
          a.sum({ axis: 0 }),
          a.matmul(b.T),
          a.matmul(b.at(0)),
          nd.take(a, picks, { axis: 0 }),
        ],
        [whole(60, 100), whole(60, 100), below(60, 7)],
      ));

    test("an array that is larger than a buffer is refused at once", () => {
      expect(() => nd.zeros(2 ** 18 + 1, { dtype: "float32" }).to(own.gpu)).toThrow(nd.LimitError);
      const column = normal(600, 1).to(own.gpu);
      expect(() => column.add(column.T)).toThrow(`an array may have ${own.gpu.maxArrayBytes} bytes`);
    });

    test("a call whose arrays take too many bindings is a LimitError, which spares other arrays", async () => {
      const [large, small] = [whole(20_000).to(own.gpu), nd.ones(2, { dtype: "float32" }).to(own.gpu)];
      const [refused, spared] = [large.abs(), small.add(1)];
      expect((await spared.toHost()).toArray()).toEqual([2, 2]);
      await expect(refused.toHost()).rejects.toThrow(nd.LimitError);
    });
  },
  (driver) => openWith(driver, restrict),
);
