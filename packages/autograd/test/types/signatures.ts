// Checked by the compiler, and never run.
import { customGrad, grad, hessian, jacobian, jvp, tree, valueAndGrad, vjp } from "@ndkit/autograd";
import { type NDArray, zeros } from "@ndkit/ndarray";

const params = { w: zeros([2, 3], { dtype: "float32" }), layers: [{ b: zeros([3]) }], name: "m" };
type Params = typeof params;
const loss = (p: Params, scale: number) => p.w.sum().multiply(scale);

export const gradient: Params = grad(loss)(params, 2);
// @ts-expect-error The other arguments keep their types.
grad(loss)(params, "2");
// @ts-expect-error A number has no gradient.
grad((x: NDArray) => x.toNumber());

const step = valueAndGrad((p: Params) => ({ value: loss(p, 1), aux: { count: 1 } }))(params);
export const parts: [NDArray, number, Params] = [step.value, step.aux.count, step.grad];
// @ts-expect-error There is none.
valueAndGrad(loss)(params, 1).aux;

export const pulled: Params = vjp((p: Params) => [p.w], params).pullback([params.w]);
export const pushed: NDArray<"float32", [2, 3]> = jvp((p: Params) => p.w, params, params).tangent;
export const block: NDArray = jacobian((p: Params) => ({ y: p.w }))(params).y.layers[0].b;
export const second: NDArray = hessian(loss)(params, 1).w.w;
export const sizes: { w: number; layers: { b: number }[]; name: string } = tree.map(
  params,
  ({ size }) => size,
);

export const scaled: NDArray = customGrad(
  (x: NDArray, by: number): NDArray => x.multiply(by),
  (g, _y, [, by]) => [g.multiply(by)],
)(params.w, 2);

export const straight: (x: NDArray) => NDArray = customGrad(
  (x: NDArray): NDArray => x.round(),
  (g) => [g],
);
