import { unaryCalls } from "../elementwise-calls.ts";

export const python = `
def precisely(function):
    """NumPy's dtype, with values worked out in extended precision, so that only our own error is measured."""
    def run(*operands):
        dtype = function(*operands).dtype
        wide = np.clongdouble if dtype.kind == "c" else np.longdouble
        return np.asarray(function(*(np.asarray(x).astype(dtype).astype(wide) for x in operands))).astype(dtype)
    return run
`;

const within = (name, ulps) => ({ numpy: `precisely(np.${name})`, calls: unaryCalls, tolerance: { ulps } });

export const cases = {
  sqrt: { calls: unaryCalls },
  exp: within("exp", 1),
  log: within("log", 1),
  tanh: within("tanh", 2),
};
