import * as nd from "ndkit";
import { expect, onTestFinished, test } from "vitest";

test.each(["auto", "wasm"])(
  "a Gini impurity from bincount is right or refused, on the %s backend",
  (backend) => {
    onTestFinished(() => nd.configure({ backend: undefined }));
    nd.configure({ backend });
    expect(() => nd.bincount(nd.zeros(50_000)).square()).toThrow(nd.PrecisionError);
    const counts = nd.bincount(nd.remainder(nd.arange(200_000), 3));
    const impurity = (n) => 1 - n.square().sum().toNumber() / 200_000 ** 2;
    expect(() => impurity(counts)).toThrow(nd.PrecisionError);
    expect(impurity(counts.astype("int64"))).toBeCloseTo(2 / 3, 9);
  },
);
