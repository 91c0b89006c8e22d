import * as nd from "ndkit";
import { beforeEach, expect, test, vi } from "vitest";
import { evaluating } from "../src/evaluation.ts";

// Only a clock can tell whether an array has been evaluated, so this watches the calls.
vi.mock("ndkit", async (original) => ({ ...(await original()), evaluate: vi.fn() }));
beforeEach(() => nd.evaluate.mockClear());

test.each([
  ["an array", 1, (a) => a],
  ["a list", 2, (a, b) => [a, b]],
  ["fields", 2, (a, b) => ({ a, b })],
  ["a Map", 2, (a, b) => new Map(Object.entries({ a, b }))],
  ["nested parts", 2, (a, b) => ({ count: 2, a, rest: [[b]] })],
  ["a promise", 2, async (a, b) => [a, b]],
  ["nothing", 0, () => undefined],
  ["numbers", 0, () => [[1, 2]]],
])(
  "a job that gives %s has its arrays evaluated on each call, and then the queue",
  async (_, count, pack) => {
    let arrays = [];
    const call = () => {
      arrays = [nd.arange(3), nd.eye(2).T];
      return pack(...arrays);
    };
    const job = evaluating(call, call());
    for (let i = 0; i < 2; i++) {
      await job();
      const calls = nd.evaluate.mock.calls.slice(2 * i).map((args) => args.map((x) => arrays.indexOf(x)));
      expect(calls).toEqual([[0, 1].slice(0, count), []]);
    }
  },
);
