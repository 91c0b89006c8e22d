import { expect } from "vitest";

/** Expects an error of that class, whose message contains `message`. */
export function fails(run, ErrorClass, message) {
  expect(run).toThrow(ErrorClass);
  expect(run).toThrow(message);
}
