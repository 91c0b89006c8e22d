// The expression that a loop computes for each index. Equal terms are one object, so loops can share their work.
import { castKernel, type MapKernel } from "@ndkit/kernels";
import type { NumericDType } from "@ndkit/primitives";
import type { Access } from "../operation.ts";
import type { Buffer } from "./buffers.ts";

export interface Term {
  readonly id: number;
  readonly dtype: NumericDType;
  /** A load has an access, and any other term has a kernel and operands. */
  readonly access: Access | undefined;
  readonly kernel: MapKernel | undefined;
  readonly operands: readonly Term[];
  /** It varies along no axis from this one on. So a term of a loop over rows is also one of a loop over their items. */
  readonly depth: number;
  /** The buffer that it is loaded from, or whose items it first was. */
  readonly buffer: Buffer;
}

const depthOf = ({ strides }: Access) => 1 + strides.findLastIndex((stride) => stride !== 0);

export function keyOf(buffer: Buffer, access: Access): string {
  return `${buffer.id} ${access.dtype} ${access.offset} ${access.strides.slice(0, depthOf(access))}`;
}

export class Terms {
  readonly #known = new Map<string, Term>();

  load(buffer: Buffer, access: Access): Term {
    const key = keyOf(buffer, access);
    const { dtype } = access;
    return (
      this.#known.get(key) ??
      this.#add(key, {
        id: this.#known.size,
        dtype,
        access,
        kernel: undefined,
        operands: [],
        depth: depthOf(access),
        buffer,
      })
    );
  }

  /** The kernel's result on these items, with casts before and after. */
  map(buffer: Buffer, kernel: MapKernel | undefined, items: readonly Term[], dtype: NumericDType): Term {
    if (kernel === undefined) return this.cast(buffer, items[0], dtype);
    const operands = items.map((item, i) => this.cast(buffer, item, kernel.inputs[i]));
    return this.cast(buffer, this.#apply(buffer, kernel, operands), dtype);
  }

  cast(buffer: Buffer, item: Term, dtype: NumericDType): Term {
    return item.dtype === dtype ? item : this.#apply(buffer, castKernel(item.dtype, dtype), [item]);
  }

  #apply(buffer: Buffer, kernel: MapKernel, operands: readonly Term[]): Term {
    let key = kernel.name;
    let depth = 0;
    for (const operand of operands) {
      key += ` ${operand.id}`;
      depth = Math.max(depth, operand.depth);
    }
    const [dtype] = kernel.outputs;
    return (
      this.#known.get(key) ??
      this.#add(key, { id: this.#known.size, dtype, access: undefined, kernel, operands, depth, buffer })
    );
  }

  #add(key: string, term: Term): Term {
    this.#known.set(key, term);
    return term;
  }
}

/** Adds the terms and all that they are made from to `found`, each after its operands. */
export function collectTerms(terms: readonly Term[], found = new Set<Term>()): Set<Term> {
  for (const term of terms) {
    if (!found.has(term)) collectTerms(term.operands, found).add(term);
  }
  return found;
}
