// What only a process of its own can show: what is loaded, how it finds a GPU and ends, and what it holds.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { drivers, swiftShader } from "@ndkit/harness/webgpu";
import { describe, expect, test } from "vitest";

async function evaluate(source, env, node = process.execPath) {
  const args = ["--input-type=module", "-e", `import * as nd from "ndkit";\n${source}`];
  const options = { cwd: import.meta.dirname, env: { ...process.env, ...env }, timeout: 100_000 };
  return (await promisify(execFile)(node, args, options)).stdout.trim();
}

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
  test.each([process.execPath, process.env.SYSTEM_NODE].filter(Boolean))(
    "%s has one usual device, until it is destroyed",
    async (node) => {
      const source = `const [first, same] = await Promise.all([nd.webgpu(), nd.webgpu()]);
      first.destroy();
      const next = await nd.webgpu();
      const x = nd.ones(5, { dtype: "float32", shared: true }).to(next);
      console.log(first === same, first === next, next.isSoftware, String((await x.add(x).toHost()).toArray()));`;
      expect(await evaluate(source, swiftShader.env, node)).toBe("true false true 2,2,2,2,2");
    },
  );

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
});

for (const driver of drivers) {
  describe.skipIf(driver.isMissing)(driver.title, () => {
    test.each([
      ["work that is never read", ""],
      ["a read that is pending", "y.toHost(); process.exit()"],
    ])("a process ends cleanly with %s", async (_, end) => {
      const source = `const y = nd.ones(5000, { dtype: "float32" }).to(await nd.webgpu()).exp(); console.log("ended"); ${end}`;
      expect(await evaluate(source, driver.env)).toBe("ended");
    });
  });
}

describe.skipIf(drivers[0].isMissing)(drivers[0].title, () => {
  test.each([
    ["a synchronous loop", "auto", ""],
    ["a loop that reads, without the addon", "wasm", "await y.slice(':1').toHost();"],
  ])("%s reuses the buffers of dead arrays", async (_, backend, read) => {
    const source = `const gpu = await nd.webgpu();
      const x = nd.zeros(2 ** 20, { dtype: "float32" }).to(gpu);
      let most = 0;
      for (let i = 0; i < 300; i++) {
        const y = nd.zerosLike(x);
        nd.evaluate(y);
        ${read}
        most = Math.max(most, gpu.usage().bytesHeld);
      }
      await x.toHost();
      console.log(nd.backend().name, most / 2 ** 20);`;
    const [name, mebibytes] = (await evaluate(source, { ...drivers[0].env, NDKIT_BACKEND: backend })).split(
      " ",
    );
    // They add up to 1,200 MiB. Only the addon can find dead arrays within a task.
    if (name === "native" || read) expect(Number(mebibytes)).toBeLessThan(read ? 300 : 100);
  });
});
