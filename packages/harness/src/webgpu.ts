// Finds the software adapters that stand in for a GPU in tests.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";

/** Debian's Chromium brings SwiftShader. */
const DEBIAN_SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";

export interface Driver {
  readonly name: string;
  /** For `describe`: its name, and what it needs. */
  readonly title: string;
  /** Under CI, the tests that need it run anyway, and fail. */
  readonly isMissing: boolean;
  /** The variables with which `webgpu()` finds just this driver, in a process of its own. */
  readonly env: { readonly VK_DRIVER_FILES: string };
  /** A new adapter, for `webgpu({ adapter })`. */
  requestAdapter(): Promise<GPUAdapter>;
}

/** Dawn crashes if one is collected while its device is in use. */
const platforms: GPU[] = [];

function driver(name: string, variable: string, usual = ""): Driver {
  const manifest = process.env[variable] ?? usual;
  return {
    name,
    title: `${name} (needs ${variable})`,
    isMissing: !existsSync(manifest) && process.env.CI !== "true",
    env: { VK_DRIVER_FILES: manifest },
    async requestAdapter() {
      process.env.VK_DRIVER_FILES = manifest;
      const platform: GPU = createRequire(import.meta.url)("webgpu").create([]);
      platforms.push(platform);
      const adapter = await platform.requestAdapter();
      if (adapter === null || manifest === "")
        throw new Error(`${variable} names no working driver: "${manifest}"`);
      return adapter;
    },
  };
}

/** Each variable names a Vulkan driver's manifest. lavapipe runs about ten times as fast, and compiles more slowly. */
export const lavapipe = driver("lavapipe", "LAVAPIPE_ICD");
export const swiftShader = driver("SwiftShader", "SWIFTSHADER_ICD", DEBIAN_SWIFTSHADER);
export const drivers = [lavapipe, swiftShader];
