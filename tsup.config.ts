import { defineConfig } from "tsup";
import { pureDeclarations } from "./scripts/pure-declarations.ts";

// Every package builds with this file, from its own folder.
export default defineConfig({
  entry: ["src/index.ts"],
  format: "esm",
  target: "es2023",
  platform: "neutral",
  // A "#" import is left for the runtime or the user's bundler to choose by its conditions.
  external: [/^node:/, /^#/],
  removeNodeProtocol: false,
  clean: true,
  plugins: [pureDeclarations],
  // It folds constants and branches that esbuild leaves. Names and line breaks stay, for readable stack traces.
  minify: "terser",
  terserOptions: {
    module: true,
    compress: { passes: 2, inline: false, reduce_funcs: false },
    mangle: false,
    format: { beautify: true, indent_level: 1, ascii_only: true, preserve_annotations: true },
  },
  dts: {
    banner: '/// <reference lib="esnext.disposable" />',
    // tsup sets `baseUrl`, which TypeScript 6 deprecates.
    compilerOptions: { ignoreDeprecations: "6.0" },
  },
});
