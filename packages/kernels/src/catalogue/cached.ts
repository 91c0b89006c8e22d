// A kernel is made on first request and then kept, so devices can hang their compiled code on its identity.

/** Remembers what `make` gave for each pair of arguments. */
export function cached<K, A, B = void>(make: (a: A, b: B) => K): (a: A, b: B) => K {
  const made = new Map<A, Map<B, K>>();
  return (a, b) => {
    const known = made.get(a)?.get(b);
    if (known !== undefined) return known;
    const kernel = make(a, b);
    made.set(a, (made.get(a) ?? new Map()).set(b, kernel));
    return kernel;
  };
}
