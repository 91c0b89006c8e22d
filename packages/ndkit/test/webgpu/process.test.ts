// What only a process of its own can show: what is loaded, how it finds a GPU, and how it ends.
import { drivers, swiftShader } from "@ndkit/harness/webgpu";
import { describe, expect, test } from "vitest";
import { evaluate } from "../evaluate.ts";

const nodes = [process.execPath, process.env.SYSTEM_NODE].filter(Boolean);

test("neither the emitter nor Dawn is loaded until a GPU is asked for", async () => {
  const source = `import { Session } from "node:inspector";
    const isLoaded = () => {
      const [session, urls] = [new Session(), []];
      session.connect();
      session.on("Debugger.scriptParsed", ({ params }) => urls.push(params.url));
      session.post("Debugger.enable");
      session.disconnect();
      return [/wgsl\\.js/, /webgpu.dist.open/, /node_modules.webgpu.index/].map((name) => urls.some((url) => name.test(url)));
    };
    await nd.ones(3).to("cpu").sum().toHost();
    const before = isLoaded();
    await nd.webgpu().catch(() => {});
    console.log(String(before), String(isLoaded()));`;
  expect(await evaluate(source, swiftShader.env)).toBe("false,false,false true,true,true");
});

test.runIf(process.platform === "linux")("without a driver there is a BackendError", async () => {
  const printed = await evaluate("await nd.webgpu().catch((error) => console.log(String(error)))", {
    VK_DRIVER_FILES: "/dev/null",
  });
  expect(printed).toMatch(/^BackendError: webgpu: found no adapter/);
});

describe.skipIf(swiftShader.isMissing)(swiftShader.title, () => {
  test.each(nodes)("%s has one usual device, until it is destroyed", async (node) => {
    const source = `const [first, same] = await Promise.all([nd.webgpu(), nd.webgpu()]);
      first.destroy();
      const next = await nd.webgpu();
      const x = nd.ones(5, { dtype: "float32", shared: true }).to(next);
      console.log(first === same, first === next, next.isSoftware, String((await x.add(x).toHost()).toArray()));`;
    expect(await evaluate(source, swiftShader.env, { node })).toBe("true false true 2,2,2,2,2");
  });

  test("a device is destroyed at exit, so that no thread of the driver outlives its library", async () => {
    const source = `import { swiftShader } from "@ndkit/harness/webgpu";
      const adapter = await swiftShader.requestAdapter();
      const requestDevice = adapter.requestDevice.bind(adapter);
      adapter.requestDevice = async (options) => {
        const device = await requestDevice(options);
        const destroy = device.destroy.bind(device);
        return Object.assign(device, { destroy: () => destroy() ?? console.log("destroyed") });
      };
      nd.ones(5000, { dtype: "float32" }).to(await nd.webgpu({ adapter })).exp().toHost();
      process.exit();`;
    expect(await evaluate(source, swiftShader.env)).toBe("destroyed");
  });

  test.each(nodes)("a worker of %s may end while a read is pending", async (node) => {
    // How a worker ends, and its exit code.
    const endings = {
      "y.toHost()": 0,
      "y.toHost(); throw new Error()": 1,
      "y.toHost(); await Promise.reject(new Error())": 1,
      "y.toHost(); y.add(1).toHost(); process.exit(2)": 2,
      "y.toHost(); gpu.destroy(); await null; process.exit(3)": 3,
      "gpu.destroy(); await y.toHost().catch(() => {}); y.toHost(); process.exit(4)": 4,
      // Dawn rejects the read in the turn after that in which it polls.
      "y.toHost().catch(() => {}); gpu.destroy(); setImmediate(() => process.exit(5))": 5,
      "process.on('exit', () => y.toHost()); process.exit(6)": 6,
      "process.prependListener('exit', () => y.toHost()); process.exit(7)": 7,
      "onExit = () => process.exit(8); y.toHost(); process.exit()": 8,
    };
    const start = `import * as nd from "ndkit";
      let onExit;
      process.on("exit", () => onExit?.());
      const gpu = await nd.webgpu();
      const y = nd.ones(5, { dtype: "float32" }).to(gpu);`;
    const source = `import { Worker } from "node:worker_threads";
      for (const ending of ${JSON.stringify(Object.keys(endings))}) {
        const worker = new Worker(${JSON.stringify(start)} + ending, { eval: true }).on("error", () => {});
        console.log(await new Promise((resolve) => worker.on("exit", resolve)));
      }`;
    expect(await evaluate(source, swiftShader.env, { node })).toBe(Object.values(endings).join("\n"));
  });
});

for (const driver of drivers) {
  describe.skipIf(driver.isMissing)(driver.title, () => {
    test.each([
      ["work that is never read", ""],
      ["a read that is pending", "y.toHost(); process.exit()"],
      ["a read that begins at exit", "process.on('exit', () => y.toHost().catch(() => {}))"],
    ])("a process ends cleanly with %s", async (_, end) => {
      const source = `const y = nd.ones(5000, { dtype: "float32" }).to(await nd.webgpu()).exp(); console.log("ended"); ${end}`;
      expect(await evaluate(source, driver.env)).toBe("ended");
    });
  });
}
