import { expect } from "vitest";

/** Expects an error of that name, whose message contains `message`. */
export const failure = (name: string, message: string) =>
  expect.objectContaining({ name, message: expect.stringContaining(message) });
