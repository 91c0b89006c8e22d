// A live PyTorch, for the tests that compare values and gradients with it.
import * as nd from "ndkit";
import { afterAll, beforeAll, describe } from "vitest";
import { NumPy, type RawArray } from "../src/index.ts";

const python = process.env.TORCH_PYTHON;

const SETUP = `
import torch
import torch.nn.functional as F
torch.set_num_threads(1)

def differentiate(source, inputs, draw_cotangent, **options):
    """Gives the result, a cotangent for that, and the gradient of each input that requires one."""
    torch.manual_seed(1)
    try:
        result = eval(source)(*inputs, **options)
    except RuntimeError as error:
        raise ValueError(error)
    cotangent = draw_cotangent(result.shape).double()
    wanted = [tensor for tensor in inputs if tensor.requires_grad]
    gradients = torch.autograd.grad(result, wanted, cotangent, materialize_grads=True)
    return [part.detach().double().numpy() for part in [result, cotangent, *gradients]]
`;

/** Declares a suite whose tests call `torch()` for the process, which has run the Python statements in `setup`. */
export function describeWithTorch(setup: string, declare: (torch: () => NumPy) => void): void {
  describe.skipIf(python === undefined && !process.env.CI)("against PyTorch (needs TORCH_PYTHON)", () => {
    let torch: NumPy;
    beforeAll(async () => {
      // PyTorch cannot throw under a preloaded sanitizer.
      torch = new NumPy({ ...process.env, LD_PRELOAD: "" }, python);
      await torch.setup(SETUP + setup);
    });
    afterAll(() => {
      torch.close();
      nd.configure({ backend: undefined, isa: undefined, threads: undefined });
    });
    declare(() => torch);
  });
}

export const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export const arrayFrom = ({ content, dtype, shape }: RawArray) =>
  nd.asarray(content.slice()).view(dtype).reshape(shape);

/** The same items, with other strides or at another offset. */
export const layouts = {
  dense: (x) => x,
  reversed: (x) => nd.flip(nd.flip(x).copy()),
  transposed: (x) => x.T.copy().T,
  spaced: (x) => nd.stack([x, x, x], { axis: -1 }).slice("...", 1),
  shifted: (x) =>
    nd
      .concat([nd.zeros(1, { dtype: x.dtype }), x.flatten()])
      .slice("1:")
      .reshape(x.shape),
};
