// Which task a scope takes pointers from. It rests on promise hooks and stack traces, which differ between Nodes.
import { deepEqual, equal } from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { IntPointer, PointerScope } from "@ndkit/pointer";

const allocate = () => new IntPointer(1);
const areFreed = (pointers) => pointers.map((pointer) => pointer.isNull());

async function allocateLater() {
  await sleep(1);
  return allocate();
}

/** Holds a scope open while it awaits `pause`, twice, and gives what it allocated. */
async function scoped(pause) {
  const scope = new PointerScope();
  const own = [allocate()];
  for (let i = 0; i < 2; i++) {
    await pause();
    own.push(allocate());
  }
  equal(PointerScope.getInnerScope(), scope);
  scope.close();
  return own;
}

/** Holds a scope open over two yields, and gives what it allocated. */
function* yielding(open = () => new PointerScope()) {
  const scope = open();
  const own = [allocate()];
  try {
    for (let i = 0; i < 2; i++) {
      yield own;
      own.push(allocate());
    }
  } finally {
    scope.close();
  }
}

function* delegating() {
  yield* yielding();
}

const PAUSES = [
  () => sleep(2),
  () => null,
  () => Promise.resolve(),
  allocateLater,
  // biome-ignore lint/suspicious/noThenProperty: V8 awaits a thenable in a way of its own.
  () => ({ then: (resolve) => setTimeout(resolve, 1) }),
];

export const scenarios = {
  async "a scope takes its own function's pointers, and none of its caller's"() {
    for (const pause of PAUSES) {
      const task = scoped(pause);
      equal(PointerScope.getInnerScope(), null);
      const others = [allocate(), await Promise.resolve().then(allocate), allocate(), await allocateLater()];
      deepEqual(areFreed(await task), [true, true, true]);
      deepEqual(areFreed(others), [false, false, false, false]);
    }
  },

  async "two calls of one function each have their own"() {
    let resume;
    const [second, resumed] = [[], new Promise((resolve) => (resume = resolve))];
    const run = async (own, end) => {
      const scope = new PointerScope();
      own.push(allocate(), await allocateLater(), allocate());
      await end;
      scope.close();
      return own;
    };
    const tasks = [run([], sleep(20)), run(second, resumed)];
    deepEqual(areFreed(await tasks[0]), [true, true, true]);
    equal(areFreed(second).includes(true), false);
    resume();
    deepEqual(areFreed(await tasks[1]), [true, true, true]);
  },

  async "it takes from what it awaits, and not from what it only starts"() {
    const scope = new PointerScope();
    const started = [allocateLater(), new Promise((resolve) => setTimeout(() => resolve(allocate())))];
    const own = [
      allocate(),
      await allocateLater(),
      ...(await Promise.all([allocateLater(), allocateLater()])),
    ];
    await sleep(5);
    scope.close();
    deepEqual(areFreed(own), [true, true, true, true]);
    deepEqual(areFreed(await Promise.all(started)), [false, false]);
  },

  async "a function that starts itself again does not take that call's pointers"() {
    let again;
    const serve = async (isFirst) => {
      if (!isFirst) return [await allocateLater(), allocate()];
      const scope = new PointerScope();
      again = serve(false);
      await new Promise((resolve) => again.then(resolve));
      return scope.close();
    };
    await serve(true);
    deepEqual(areFreed(await again), [false, false]);
  },

  async "a function that returns leaves its scope to its caller, unless it carries on in a then"() {
    const open = () => new PointerScope();
    const scope = open();
    const own = [allocate(), await null, allocate()].filter(Boolean);
    scope.close();
    deepEqual(areFreed(own), [true, true]);

    const chain = () => {
      const scope = new PointerScope();
      const closing = sleep(5).then(() => scope.close());
      return [closing, allocate()];
    };
    const [closing, chained] = chain();
    const others = [allocate(), await allocateLater(), allocate()];
    await closing;
    deepEqual(areFreed([chained, ...others]), [true, false, false, false]);
  },

  async "nested scopes keep their order over an await"() {
    const outer = new PointerScope();
    deepEqual(areFreed(await scoped(() => sleep(1))), [true, true, true]);
    const pointer = allocate();
    equal(pointer.isNull(), false);
    outer.close();
    equal(pointer.isNull(), true);
  },

  async "one that a callback leaves open takes nothing once that has returned"() {
    const scope = await new Promise((resolve) => setTimeout(() => resolve(new PointerScope())));
    const others = [allocate(), await new Promise((resolve) => setTimeout(() => resolve(allocate())))];
    scope.close();
    deepEqual(areFreed(others), [false, false]);
  },

  async "one in a generator takes nothing from the loop over it"() {
    for (const generate of [yielding, delegating]) {
      for (const waits of [false, true]) {
        const others = [];
        let own;
        for (own of generate()) {
          equal(PointerScope.getInnerScope(), null);
          others.push(waits ? await allocateLater() : allocate());
        }
        deepEqual(areFreed([...own, ...others]), [true, !waits, !waits, false, false]);
      }
    }
  },

  "the loop over a generator keeps its own scope"() {
    const [outer, others] = [new PointerScope(), []];
    for (const _ of yielding()) others.push(allocate());
    deepEqual(areFreed(others), [false, false]);
    outer.close();
    deepEqual(areFreed(others), [true, true]);
  },

  "of two runs of one generator, neither takes the other's pointers"() {
    const [first, second] = [yielding(), yielding()];
    const own = first.next().value;
    second.next();
    first.next();
    second.return();
    deepEqual(areFreed(own), [false, false]);
    first.return();
    deepEqual(areFreed(own), [true, false]);
  },

  async "an async generator, and an async function that a generator calls, keep theirs"() {
    async function* pausing() {
      const scope = new PointerScope();
      const own = [allocate(), await allocateLater(), allocate()];
      yield own;
      scope.close();
    }
    const found = [];
    for await (const own of pausing()) found.push(...own, allocate());
    deepEqual(areFreed(found), [true, true, true, false]);

    function* calling() {
      yield scoped(() => sleep(1));
    }
    deepEqual(areFreed(await calling().next().value), [true, true, true]);
  },

  "it holds once a generator is optimised"() {
    for (let i = 0; i < 5000; i++) {
      let own, other;
      for (own of yielding()) other = allocate();
      deepEqual(areFreed([...own, other]), [true, true, true, false]);
    }
  },

  async "it holds once the functions are optimised"() {
    for (let i = 0; i < 3000; i++) {
      const [task, other] = [scoped(() => null), allocate()];
      deepEqual(areFreed([...(await task), other]), [true, true, true, false]);
    }
  },
};
