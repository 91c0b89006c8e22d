// What WebGPU allows a real GPU to do, and software adapters never do by themselves.
import * as nd from "ndkit";
import { expect, test } from "vitest";
import { below, onEachDriver, openWith, whole } from "./compare.ts";

/** Floats of any normal size and either sign. */
const anyNormal = (length) =>
  nd
    .view(below(0x7f000000, length).add(0x800000n), "float32")
    .multiply(below(2, length).astype("float32").multiply(2).subtract(1));

/** Changes the only division and the only root that shaders may have, to be up to four units in the last place out. */
function roughen(device) {
  const { createShaderModule } = device;
  const blur = `fn blur(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    return bitcast<f32>(select(bits, bits + ((bits * 2654435761u) >> 29u) - 4u, ((bits >> 23u) & 255u) - 2u < 252u));
  }`;
  device.createShaderModule = ({ code }) => {
    const rough = code.replace(/return (a \/ b|sqrt\(x\));/g, "return blur($1);");
    if (/divideSingle|sqrtSingle/.test(code)) expect(rough).not.toBe(code);
    return createShaderModule.call(device, { code: `${rough}\n${blur}` });
  };
}

onEachDriver(
  (own) => {
    test("quotients and roots are the nearest floats, though the driver's are not", async () => {
      const counts = nd.arange(1, 301, { dtype: "float32" });
      await own.same(
        (n, column) => [n.multiply(column).divide(n), n.divide(column), n.square().sqrt()],
        [counts, counts.reshape([-1, 1])],
      );
      const edges = [
        0,
        -0,
        1,
        3,
        2 ** -126,
        2 - 2 ** -23,
        4 - 2 ** -22,
        (2 - 2 ** -23) * 2 ** 127,
        Infinity,
        Number.NaN,
      ];
      const [a, b] = [nd.repeat, nd.tile].map((spread) =>
        nd.concat([spread(nd.array(edges, { dtype: "float32" }), edges.length), anyNormal(100_000)]),
      );
      const withoutSubnormals = (x) => nd.where(x.abs().lessEqual(2 ** -125), 0, x);
      await own.same((x, y) => [withoutSubnormals(x.divide(y)), x.sqrt()], [a, b]);
    });

    test("a product is right where subgroups are smaller than the adapter says", () =>
      own.same((a, b) => [a.matmul(b.at(0)), a.matmul(b.T)], [whole(21, 700), whole(3, 700)]));

    test("no batch of commands is long enough for the system to reset the GPU", async () => {
      const batches = [0];
      const gpu = await openWith(own.driver, (device) => {
        const [{ createCommandEncoder, queue }, { submit }] = [device, device.queue];
        device.createCommandEncoder = () => {
          const encoder = createCommandEncoder.call(device);
          const { beginComputePass } = encoder;
          encoder.beginComputePass = () =>
            Object.assign(beginComputePass.call(encoder), {
              dispatchWorkgroups: (workgroups) => batches.push(batches.pop() + workgroups),
            });
          return encoder;
        };
        queue.submit = (commands) => {
          batches.push(0);
          submit.call(queue, commands);
        };
      });
      // A thread for each sum, in 16,384 workgroups, which are counted and not run.
      const x = nd.broadcastTo(nd.ones(2048, { dtype: "int64" }).to(gpu), [8192, 2048]);
      await x.T.matmul(x).at(0).toHost();
      gpu.destroy();
      expect(batches.reduce((sum, count) => sum + count)).toBe(16_384);
      expect(Math.max(...batches)).toBeLessThanOrEqual(2048);
    });
  },
  (driver) => openWith(driver, roughen, { subgroupMinSize: 32, subgroupMaxSize: 32 }),
);
