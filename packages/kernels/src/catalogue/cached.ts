// A kernel is made on first request and then kept, so backends can hang their compiled code on its identity.

/** Remembers what `make` gave for its first two arguments. Any others must follow from those. */
export function cached<A, B, K, C = void>(make: (a: A, b: B, c: C) => K): (a: A, b: B, c: C) => K {
  const made = new Map<A, Map<B, K>>();
  return (a, b, c) => {
    const known = made.get(a)?.get(b);
    if (known !== undefined) return known;
    const kernel = make(a, b, c);
    made.set(a, (made.get(a) ?? new Map()).set(b, kernel));
    return kernel;
  };
}
