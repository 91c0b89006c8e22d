import { failure } from "@ndkit/harness";
import { FloatPointer, IntPointer, Pointer, PointerScope } from "@ndkit/pointer";
import { describe, expect, test, vi } from "vitest";
import { libc } from "./support.mjs";

const freed = failure("FreedError", "has been freed");
const totals = () => [Pointer.totalCount(), Pointer.totalBytes()];
/** A pointer whose deallocator only leaves a note. */
const noting = (notes, name) => new Pointer(8n).deallocator(() => notes.push(name));

describe("references", () => {
  test("the count starts at 1, and the last release frees", () => {
    const p = new IntPointer(4).position(1);
    expect([p.referenceCount(), p.retainReference().referenceCount()]).toEqual([1, 2]);
    expect([p.releaseReference(), p.releaseReference(), p.releaseReference()]).toEqual([false, true, false]);
    expect([p.referenceCount(), p.address(), p.position(), p.limit(), p.capacity()]).toEqual([
      -1,
      0n,
      1,
      4,
      4,
    ]);
    expect(p.deallocator()).toBe(null);
  });

  test("close gives up one reference, once", () => {
    const p = new IntPointer([7]).retainReference();
    p.close();
    p.close();
    expect([p.referenceCount(), p.get()]).toEqual([1, 7]);
  });

  test("close does not give up a reference that has been released", () => {
    const p = new IntPointer(1);
    p.getPointer().retainReference();
    p.releaseReference();
    p.close();
    expect(p.referenceCount()).toBe(1);
  });

  test("a view shares the count, and closing it frees nothing", () => {
    const p = new IntPointer(4);
    const view = p.getPointer(FloatPointer, 1);
    view.close();
    expect([p.referenceCount(), view.referenceCount(), view.deallocator()]).toEqual([1, 1, p.deallocator()]);
    expect(view.releaseReference()).toBe(true);
    expect(() => p.get()).toThrow(freed);
  });

  test("using frees, and the totals follow", () => {
    const [count, bytes] = totals();
    {
      using p = new IntPointer(100);
      p.getPointer(1);
      expect(totals()).toEqual([count + 1, bytes + 400]);
    }
    expect(totals()).toEqual([count, bytes]);
  });
});

describe("deallocate", () => {
  test("frees whatever the count, and only once", () => {
    const notes = [];
    const p = noting(notes, "freed").retainReference();
    p.deallocate();
    p.deallocate(true);
    p.close();
    expect([notes, p.isNull()]).toEqual([["freed"], true]);
  });

  test("with false, frees nothing and leaves the totals", () => {
    const [notes, before] = [[], totals()];
    const p = noting(notes, "freed");
    p.deallocate(false);
    expect([notes, p.isNull(), totals()]).toEqual([[], false, before]);
    p.deallocate();
    expect([notes, totals()]).toEqual([["freed"], before]);
  });

  test("a wrapper only lets go of its buffer", () => {
    const items = Int32Array.of(1, 2, 3);
    const p = new IntPointer(items.subarray(1)).put(0, 9);
    expect([p.capacity(), p.referenceCount(), p.releaseReference(), p.isNull()]).toEqual([
      2,
      -1,
      false,
      false,
    ]);
    p.deallocate();
    expect([p.isNull(), ...items]).toEqual([true, 1, 9, 3]);
  });

  test("memory from malloc waits for free", () => {
    const p = Pointer.malloc(4);
    const view = p.getPointer(IntPointer);
    p.close();
    p.deallocate();
    expect([p.referenceCount(), view.get()]).toEqual([-1, 0]);
    expect(() => Pointer.free(p.getPointer(1))).toThrow(failure("ArgumentError", "the start of a block"));
    Pointer.free(p);
    expect(() => view.get()).toThrow(freed);
  });
});

describe("deallocators", () => {
  test("one receives a plain pointer, which is usable only while it runs", () => {
    const p = libc.malloc(4).getPointer(IntPointer).put(7);
    const address = p.address();
    const free = vi.fn((state) => {
      expect([state.constructor, state.getPointer(IntPointer).get()]).toEqual([Pointer, 7]);
      libc.free(state);
    });
    expect(p.deallocator(free)).toBe(p);
    expect([p.deallocator(), p.referenceCount()]).toEqual([free, 1]);
    p.close();
    const [[state]] = free.mock.calls;
    expect(state.address()).toBe(address);
    expect(() => state.zero()).toThrow(freed);
  });

  test("a new one runs the old at once, and the address stays but cannot be used", () => {
    const notes = [];
    const p = noting(notes, "old").retainReference();
    p.deallocator((state) => notes.push(state.address()));
    expect([notes, p.address(), p.referenceCount()]).toEqual([["old"], 8n, 1]);
    expect(() => p.zero()).toThrow(freed);
    p.close();
    expect([notes, p.address()]).toEqual([["old", 8n], 0n]);
  });

  test("null installs none, and a bad one changes nothing", () => {
    const notes = [];
    const p = noting(notes, "old");
    expect(() => p.deallocator(5)).toThrow(failure("ArgumentError", "received 5"));
    expect(notes).toEqual([]);
    p.deallocator(null);
    expect([notes, p.address(), p.referenceCount()]).toEqual([["old"], 8n, -1]);
  });

  test("one that throws, or that frees again, runs once", () => {
    const free = vi.fn(() => {
      p.deallocate();
      throw new Error("no");
    });
    const p = new Pointer(8n).deallocator(free);
    expect(() => p.close()).toThrow("no");
    p.deallocate();
    expect(free).toHaveBeenCalledOnce();
  });
});

describe("PointerScope", () => {
  test("takes over each new owner, and releases them newest first", () => {
    const notes = [];
    expect(PointerScope.getInnerScope()).toBe(null);
    {
      using scope = new PointerScope();
      const first = noting(notes, 1);
      noting(notes, 2).getPointer();
      first.close();
      expect([PointerScope.getInnerScope() === scope, first.referenceCount(), notes]).toEqual([true, 1, []]);
    }
    expect([PointerScope.getInnerScope(), notes]).toEqual([null, [2, 1]]);
  });

  test("a pointer goes to the innermost scope that accepts its class", () => {
    const [outer, inner] = [new PointerScope(), new PointerScope(FloatPointer)];
    const [ints, floats] = [new IntPointer(1), new FloatPointer(1)];
    expect(() => inner.attach(ints)).toThrow(failure("ArgumentError", "accepts FloatPointer"));
    inner.close();
    expect([ints.isNull(), floats.isNull()]).toEqual([false, true]);
    outer.close();
    expect(ints.isNull()).toBe(true);
  });

  test("attach retains, in any number of scopes, and they may close in any order", () => {
    const p = new IntPointer(1);
    const scopes = [new PointerScope().attach(p), new PointerScope().attach(p)];
    p.close();
    expect(scopes.map((scope) => scope.close() ?? p.referenceCount())).toEqual([1, -1]);
    expect(PointerScope.getInnerScope()).toBe(null);
  });

  test("detach releases, even what was never attached", () => {
    const stranger = new IntPointer(1);
    const scope = new PointerScope();
    const [kept, lost] = [new IntPointer(1).retainReference(), new IntPointer(1)];
    scope.detach(kept).detach(lost).detach(stranger).close();
    expect([kept, lost, stranger].map((p) => p.referenceCount())).toEqual([1, -1, -1]);
    kept.close();
    expect(kept.isNull()).toBe(true);
  });

  test("extend puts the release off by one close", () => {
    const scope = new PointerScope();
    const p = new IntPointer(1);
    scope.extend().close();
    expect([PointerScope.getInnerScope(), p.isNull()]).toEqual([null, false]);
    scope.close();
    expect(p.isNull()).toBe(true);
  });

  test("deallocate frees whatever the count, and the scope stays open", () => {
    using scope = new PointerScope();
    const p = new IntPointer(1).retainReference();
    scope.deallocate();
    expect([p.isNull(), PointerScope.getInnerScope() === scope]).toEqual([true, true]);
  });

  test("a deallocator that throws does not stop the rest", () => {
    const scope = new PointerScope();
    const p = new IntPointer(1);
    new Pointer(8n).deallocator(() => JSON.parse("{"));
    expect(() => scope.close()).toThrow(SyntaxError);
    expect(p.isNull()).toBe(true);
  });
});
