// Runs before each file of tests in the browser, which would prove less if the policy were not in force.
import { expect } from "vitest";

expect(() => Function("")).toThrow(EvalError);
