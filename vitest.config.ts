import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["packages/*/test/**/*.test.ts", "scripts/test/*.test.ts"],
    // Built packages run in Node just as they would for a user, not through Vite's module runner.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
    // The default leaves a core idle, which on a small machine is half of them.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
});
