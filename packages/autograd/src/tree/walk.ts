// Walks a tree: an array, or lists, objects, Maps and class instances of them. Anything else in it is left alone.
import { NDArray } from "@ndkit/ndarray";
import { ArgumentError, describe, LimitError } from "@ndkit/primitives";
import { formatShape, ShapeError, sameShape } from "@ndkit/shape";
import { roles } from "./roles.ts";

const MAX_DEPTH = 100;

export type Closure = (...args: unknown[]) => unknown;
type Visit<Node> = (node: Node, path: readonly unknown[]) => unknown;

interface Visitor {
  readonly array: Visit<NDArray>;
  readonly closure?: Visit<Closure> | undefined;
  readonly opaque?: Visit<object>;
  /** Whether the walk gives a tree of what the visits return. Otherwise it only reads. */
  readonly copies?: boolean;
}

function isObject(value: object): boolean {
  return value.constructor === Object || Object.prototype.toString.call(value) === "[object Object]";
}

/** An arrow, bound or anonymous function. A declared one, such as `relu`, is a value that code may compare, and stays itself. */
function isClosure(node: unknown): node is Closure {
  return typeof node === "function" && (node.prototype === undefined || node.name === "");
}

const usesPrivates = new WeakMap<object, boolean>();

/** Whether its class, or one that it extends, has `#private` members. Only a constructor can give those to an object. */
function hasPrivateMembers(node: object): boolean {
  const prototype: object | null = Object.getPrototypeOf(node);
  if (prototype === null || prototype === Object.prototype) return false;
  let answer = usesPrivates.get(prototype);
  if (answer === undefined) {
    answer = /\bthis\.#/.test(String(prototype.constructor)) || hasPrivateMembers(prototype);
    usesPrivates.set(prototype, answer);
  }
  return answer;
}

class Walk {
  readonly #op: string;
  readonly #visitor: Visitor;
  readonly #path: unknown[] = [];
  readonly #ancestors: object[] = [];
  #arrays = 0;
  #closures = 0;

  constructor(op: string, visitor: Visitor) {
    this.#op = op;
    this.#visitor = visitor;
  }

  map(node: unknown): unknown {
    const visitor = this.#visitor;
    if (visitor.closure !== undefined && isClosure(node)) {
      this.#closures++;
      return visitor.closure(node, this.#path);
    }
    if (typeof node !== "object" || node === null) return node;
    if (node instanceof NDArray) {
      this.#arrays++;
      const mapped = visitor.array(node, this.#path);
      if (mapped === node || !(mapped instanceof NDArray)) return mapped;
      const role = roles.get(node);
      if (role !== undefined && !roles.has(mapped)) roles.set(mapped, role);
      return mapped;
    }
    if (this.#ancestors.includes(node))
      throw new ArgumentError(
        `${this.#op}: expected a tree, but ${describe(nameOf(this.#path))} contains itself`,
      );
    if (this.#ancestors.push(node) > MAX_DEPTH)
      throw new LimitError(`${this.#op}: a tree may be ${MAX_DEPTH} deep, but this one is deeper`);
    const arrays = this.#arrays;
    const closures = this.#closures;
    const copy = this.#copy(node);
    this.#ancestors.pop();
    // An object with nothing to replace, such as a random generator, may have state that a copy would lack.
    if (!visitor.copies || (this.#arrays === arrays && this.#closures === closures)) return node;
    if (Array.isArray(node) || node instanceof Map) return copy;
    if (!hasPrivateMembers(node)) return Object.setPrototypeOf(copy, Object.getPrototypeOf(node));
    if (this.#arrays === arrays) return node;
    throw new ArgumentError(
      `${this.#op}: expected objects that can be copied, but the class ${node.constructor.name} holds arrays and has ` +
        "#private members, which a copy would lack; make them ordinary ones, or private in TypeScript",
    );
  }

  #child(key: unknown, node: unknown): unknown {
    this.#path.push(key);
    const mapped = this.map(node);
    this.#path.pop();
    return mapped;
  }

  #copy(node: object): unknown {
    if (Array.isArray(node)) return node.map((child, i) => this.#child(i, child));
    if (node instanceof Map)
      return new Map(Array.from(node, ([key, child]) => [key, this.#child(key, child)]));
    if (!isObject(node)) {
      this.#visitor.opaque?.(node, this.#path);
      return node;
    }
    // Spreading defines each field, so no setter runs, not even that of "__proto__".
    const copy: Record<string, unknown> = { ...node };
    for (const key of Object.keys(copy)) copy[key] = this.#child(key, copy[key]);
    return copy;
  }
}

export function nameOf(path: readonly unknown[]): string {
  return path.map(String).join(".");
}

/** A tree of the same structure, with what `array` gives at each array's place. That takes the array's role, so it must be new. */
export function mapArrays(
  op: string,
  tree: unknown,
  array: Visit<NDArray>,
  closure?: Visit<Closure>,
): unknown {
  return new Walk(op, { array, closure, copies: true }).map(tree);
}

/** A copy of the lists and objects of a tree, around the same arrays. Later changes to the original leave it alone. */
export function copyStructure<Tree>(op: string, tree: Tree): Tree {
  return mapArrays(op, tree, (array) => array) as Tree;
}

export function arraysOf(op: string, tree: unknown): NDArray[] {
  const arrays: NDArray[] = [];
  new Walk(op, { array: (array) => arrays.push(array) }).map(tree);
  return arrays;
}

/** @throws {@link ArgumentError} if two arrays have one dotted name. */
export function namedArrays(op: string, tree: unknown): Map<string, NDArray> {
  const named = new Map<string, NDArray>();
  const note: Visit<NDArray> = (array, path) => {
    const name = nameOf(path);
    if (named.has(name))
      throw new ArgumentError(`${op}: two arrays of the tree have the name ${describe(name)}`);
    named.set(name, array);
  };
  new Walk(op, { array: note }).map(tree);
  return named;
}

/** The objects that a walk does not enter, such as random generators, with their dotted names. */
export function namedOpaques(op: string, tree: unknown): [string, object][] {
  const found: [string, object][] = [];
  new Walk(op, { array: (array) => array, opaque: (value, path) => found.push([nameOf(path), value]) }).map(
    tree,
  );
  return found;
}

/**
 * The arrays of `other`, in the order of those of `model` that have the same names.
 *
 * @throws {@link ArgumentError} that lists every missing, extra and misshapen name, or {@link ShapeError} if there are only the last.
 */
export function matchArrays(
  op: string,
  model: ReadonlyMap<string, Pick<NDArray, "shape">>,
  other: unknown,
  checksShapes = true,
): NDArray[] {
  const given = namedArrays(op, other);
  const faults: string[] = [];
  let areNamesRight = true;
  for (const [name, { shape }] of model) {
    const array = given.get(name);
    areNamesRight &&= array !== undefined;
    if (array === undefined)
      faults.push(
        name === "" ? `expected an array, received ${describe(other)}` : `${JSON.stringify(name)} is missing`,
      );
    else if (checksShapes && !sameShape(array.shape, shape)) {
      faults.push(
        `${name === "" ? "the array" : JSON.stringify(name)} has shape ${formatShape(array.shape)}, not ${formatShape(shape)}`,
      );
    }
  }
  for (const name of given.keys()) {
    areNamesRight &&= model.has(name);
    if (!model.has(name))
      faults.push(`${name === "" ? "a lone array" : JSON.stringify(name)} is not expected`);
  }
  if (faults.length === 0) return Array.from(model.keys(), (name) => given.get(name) as NDArray);
  throw new (areNamesRight ? ShapeError : ArgumentError)(
    `${op}: the trees do not match: ${faults.join("; ")}`,
  );
}
