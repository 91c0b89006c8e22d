import { defineConfig } from "tsup";

// Every package builds with this file, from its own folder.
export default defineConfig({
  entry: ["src/index.ts"],
  format: "esm",
  target: "es2023",
  platform: "neutral",
  external: [/^node:/],
  removeNodeProtocol: false,
  clean: true,
  dts: {
    banner: '/// <reference lib="esnext.disposable" />',
    // tsup sets `baseUrl`, which TypeScript 6 deprecates.
    compilerOptions: { ignoreDeprecations: "6.0" },
  },
});
