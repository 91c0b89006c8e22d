// What the examples that take arguments share: parsing them, and turning a user's mistake into one line.
import { type ParseArgsOptionsConfig, parseArgs } from "node:util";
import * as nd from "ndkit";

/** Something is wrong with what the user gave. */
export class InputError extends Error {
  override name = "InputError";
}

export function parseCommandLine<Options extends ParseArgsOptionsConfig>(options: Options) {
  try {
    return parseArgs({ allowPositionals: true, options });
  } catch (cause) {
    throw new InputError((cause as Error).message.replaceAll("\n", " "), { cause });
  }
}

export function readCount(name: string, text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InputError(`--${name} must be a whole number, received "${text}"`);
}

export type Device = "cpu" | nd.WebGpu;

export async function openDevice(name: string): Promise<Device> {
  if (name === "cpu") return name;
  if (name === "webgpu") return nd.webgpu();
  throw new InputError(`--device must be cpu or webgpu, received "${name}"`);
}

export async function runCommand(main: () => Promise<void>): Promise<void> {
  try {
    await main();
  } catch (error) {
    // Anything else is a bug, and deserves its stack trace.
    if (!(error instanceof InputError || error instanceof nd.NdkitError)) throw error;
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}
