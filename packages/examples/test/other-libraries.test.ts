// Runs each block of the guide against the real packages, in a folder that has them and a small model.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";

/** A field of a protocol buffer: a number, or the parts of a string or a message. All are below 128 here. */
function field(number, ...parts) {
  if (typeof parts[0] === "number") return Buffer.of(number << 3, parts[0]);
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.of((number << 3) | 2, body.length), body]);
}

/** An ONNX model that computes y = Relu(x) for a float32 [2, 3]. */
function reluModel() {
  const shape = field(2, field(1, field(1, 2)), field(1, field(1, 3)));
  const matrix = (name) => [field(1, name), field(2, field(1, field(1, 1), shape))];
  const node = field(1, field(1, "x"), field(2, "y"), field(4, "Relu"));
  const graph = field(7, node, field(2, "relu"), field(11, ...matrix("x")), field(12, ...matrix("y")));
  const [irVersion, opset] = [field(1, 8), field(8, field(2, 14))];
  return Buffer.concat([irVersion, graph, opset]);
}

const folder = mkdtempSync(join(tmpdir(), "ndkit-guide-"));
afterAll(() => rmSync(folder, { recursive: true }));
symlinkSync(join(import.meta.dirname, "../node_modules"), join(folder, "node_modules"), "junction");
writeFileSync(join(folder, "relu.onnx"), reluModel());

const guide = readFileSync(join(import.meta.dirname, "../../../docs/other-libraries.md"), "utf8");

test.each(["onnxruntime-web", "TensorFlow.js", "Apache Arrow"])("the guide to %s", (library) => {
  const section = guide.split("\n## ").find((text) => text.startsWith(library));
  const [, code] = /^```ts with-libraries\n([\s\S]*?)^```/m.exec(section);
  expect(code).toContain("assert.");
  writeFileSync(join(folder, "example.mts"), code);
  const { status, stderr } = spawnSync(process.execPath, ["example.mts"], { cwd: folder, encoding: "utf8" });
  expect(status, stderr).toBe(0);
});
