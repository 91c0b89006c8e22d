// For the flat copy of the packages that test-windows.sh makes.
export default {
  test: {
    include: ["packages/*/test/*.test.ts"],
    // It is TypeScript, which Node does not run from node_modules.
    server: { deps: { inline: ["@ndkit/harness"] } },
    pool: "threads",
    maxWorkers: "100%",
    testTimeout: 600_000,
    hookTimeout: 120_000,
  },
};
