// How a shader reaches the words of one buffer.

/** A buffer as a shader sees it. What the shader does with it decides how it is declared. */
export class Binding {
  readonly isWritten: boolean;
  readonly pages: number;
  readonly #first: number;
  readonly #pageBytes: number;
  readonly #used = new Set<"word" | "quad" | "setWord" | "flipBits">();

  /** @param first The binding of its first page. */
  constructor(first: number, pages: number, pageBytes: number, isWritten: boolean) {
    this.#first = first;
    this.#pageBytes = pageBytes;
    this.pages = pages;
    this.isWritten = isWritten;
  }

  /**
   * The name of a function that takes a position. `quad` counts in fours, and is only for a buffer that is not written.
   * `flipBits` is atomic, since the other items of a word belong to other threads.
   */
  use(action: "word" | "quad" | "setWord" | "flipBits"): string {
    this.#used.add(action);
    return action + this.#first;
  }

  declare(): string[] {
    const [isAtomic, hasQuads] = [this.#used.has("flipBits"), this.#used.has("quad")];
    const element = isAtomic ? "atomic<u32>" : hasQuads ? "vec4u" : "u32";
    const perPage = this.#pageBytes / (hasQuads ? 16 : 4);
    const pages = Array.from({ length: this.pages }, (_, page) => this.#first + page);
    const onPage = (position: string, statement: (place: string) => string) =>
      pages.length === 1
        ? statement(`buffer${this.#first}[${position}]`)
        : pages
            .map((binding, page) => {
              const block = `{ ${statement(`buffer${binding}[${position} - ${page * perPage}u]`)} }`;
              return page < pages.length - 1 ? `if (${position} < ${(page + 1) * perPage}u) ${block}` : block;
            })
            .join(" else ");
    const functions = {
      word: hasQuads
        ? `(at: u32) -> u32 { ${onPage("(at / 4u)", (place) => `return ${place}[at % 4u];`)} }`
        : `(at: u32) -> u32 { ${onPage("at", (place) => `return ${isAtomic ? `atomicLoad(&${place})` : place};`)} }`,
      quad: `(at: u32) -> vec4u { ${onPage("at", (place) => `return ${place};`)} }`,
      setWord: `(at: u32, x: u32) { ${onPage("at", (place) => (isAtomic ? `atomicStore(&${place}, x);` : `${place} = x;`))} }`,
      flipBits: `(at: u32, x: u32) { ${onPage("at", (place) => `atomicXor(&${place}, x);`)} }`,
    };
    const space = this.isWritten ? "storage, read_write" : "storage";
    return [
      ...pages.map(
        (binding) => `@group(0) @binding(${binding}) var<${space}> buffer${binding}: array<${element}>;`,
      ),
      ...[...this.#used].map((action) => `fn ${this.use(action)}${functions[action]}`),
    ];
  }
}
