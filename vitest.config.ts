import { playwright } from "@vitest/browser-playwright";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";
import { chromiumLaunch, lacksChromium } from "./packages/harness/src/chromium.ts";

// vitest starts its workers with this. WORKER_NODE names another Node for them, such as an emulated one.
process.execPath = process.env.WORKER_NODE ?? process.execPath;

/** They only end a test that hangs. The slowest takes about a minute, and several times that on a busy machine. */
const timeouts = { testTimeout: 300_000, hookTimeout: 180_000 };

const inNode: TestProjectInlineConfiguration = {
  test: {
    name: "node",
    include: ["packages/*/test/**/*.test.ts", "scripts/test/*.test.ts"],
    exclude: ["**/node_modules/**", "**/*.browser.test.ts"],
    // Built packages run in Node just as they would for a user, not through Vite's module runner.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
    ...timeouts,
  },
};

/** The same tests of the core again, in Chromium. Those that need Node's modules are in `*.node.test.ts`. */
const inBrowser: TestProjectInlineConfiguration = {
  server: {
    headers: {
      // The test runner's own page has inline scripts. What matters here is that `eval` is refused.
      "Content-Security-Policy": "script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'",
      // These two allow SharedArrayBuffer.
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    },
  },
  // Found only during the run, it would make Vite reload the page.
  optimizeDeps: { include: ["fast-check"] },
  test: {
    name: "browser",
    include: [
      "packages/{primitives,shape,ndarray,fuse,autograd,optim,layers,random,linalg,fft,signal,sparse,quantized,stats,nn,testing}/test/*.test.ts",
      "packages/*/test/**/*.browser.test.ts",
    ],
    exclude: ["**/*.node.test.ts"],
    setupFiles: ["scripts/test/refusing-eval.ts"],
    browser: {
      enabled: true,
      headless: true,
      screenshotFailures: false,
      provider: playwright({ launchOptions: chromiumLaunch }),
      instances: [{ browser: "chromium" }],
    },
    ...timeouts,
  },
};

/** Installs ndkit in each way and on each runtime that it supports, which takes several minutes. */
const beforeRelease: TestProjectInlineConfiguration = {
  test: { name: "release", include: ["scripts/test/release/*.test.ts"], ...timeouts },
};

export default defineConfig({
  test: {
    projects: [inNode, ...(lacksChromium ? [] : [inBrowser]), beforeRelease],
    // The default leaves a core idle, which on a small machine is half of them.
    maxWorkers: "100%",
  },
});
