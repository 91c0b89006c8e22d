// The models' files. Making them takes the Python that GGUF_PYTHON names, with llama.cpp's tools beside it.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const FORMATS = ["F16", "Q8_0", "Q4_K_M", "Q4_0"];
export const MAKER = "A Python with gguf and llama.cpp";

const at = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const keptFolder = process.env.MODELS_FOLDER ?? at("../../../../build/models");

/** Undefined if it is not there and cannot be made. */
function made(path: string, write: (python: string, target: string) => void): string | undefined {
  const python = process.env.GGUF_PYTHON;
  if (existsSync(path)) return path;
  if (python === undefined) return undefined;
  mkdirSync(dirname(path), { recursive: true });
  // A half-written file must never be taken for a finished one.
  write(python, `${path}.partial`);
  renameSync(`${path}.partial`, path);
  return path;
}

/** A Llama in float16, of 49M parameters and 7M more for each layer. */
export function llamaFile(path: string, layers: number): string | undefined {
  return made(path, (python, target) => execFileSync(python, [at("write_llama.py"), target, String(layers)]));
}

/** The one of 134M parameters, which is kept from run to run. */
export function modelFile(format: string): string | undefined {
  const path = join(keptFolder, `${format.toLowerCase()}.gguf`);
  if (format === "F16") return llamaFile(path, 12);
  return made(path, (python, target) => {
    const args = [modelFile("F16") as string, target, format];
    execFileSync(join(dirname(python), "llama-quantize"), args, { stdio: "pipe" });
  });
}
