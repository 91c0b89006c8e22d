"""What differs between NumPy, PyTorch and JAX, so that a program is written once, over `xp` and `lib`."""

from functools import cache

import numpy as np


class NumPyLibrary:
    def copy(self, x):
        return x.copy()

    def astype(self, x, dtype):
        return x.astype(dtype)

    def assign(self, x, index, values):
        x[index] = values
        return x

    def pad_with_edge(self, x):
        return xp.pad(x, 1, mode="edge")

    def compile(self, step):
        return step

    def repeat(self, step, times, state, *constants):
        """Applies `step(*state, *constants)`, which gives the next state, so many times."""
        step = self.compile(step)
        for _ in range(times):
            state = step(*state, *constants)
        return state


class TorchLibrary(NumPyLibrary):
    def copy(self, x):
        return x.clone()

    def astype(self, x, dtype):
        return x.to(dtype)

    def pad_with_edge(self, x):
        return xp.nn.functional.pad(x[None], (1, 1, 1, 1), mode="replicate")[0]


class JaxUnrolled(NumPyLibrary):
    """The whole program is traced, and any loop with it."""

    def copy(self, x):
        return x

    def assign(self, x, index, values):
        return x.at[index].set(values)

    def wrap(self, program):
        # A new function each time, since JAX would reuse what it had traced with another kind of loop.
        return jax.jit(lambda *inputs: program(*inputs))


class JaxForiLoop(JaxUnrolled):
    def repeat(self, step, times, state, *constants):
        return jax.lax.fori_loop(0, times, lambda _, state: step(*state, *constants), state)


class JaxJittedStep(JaxUnrolled):
    """The loop stays in Python."""

    def wrap(self, program):
        return program

    @cache
    def compile(self, step):
        return jax.jit(step)


JAX_LOOPS = {"unrolled": JaxUnrolled(), "fori_loop": JaxForiLoop(), "jitted step": JaxJittedStep()}

xp, lib = np, NumPyLibrary()
