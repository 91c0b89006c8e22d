/** When deferring and fusing begin to pay. No result depends on them, and tests lower them to reach more code. */
export const thresholds = {
  /** A call on fewer items runs at once, unless it reads one that is waiting. */
  deferredItems: 4096,
  /** The same, inside `fuse`. */
  fusedItems: 64,
  /** The items, over all its calls and runs, from which on a batch is fused. */
  workBeforeFusing: 4_000_000,
  /** The most calls that wait. */
  queueLength: 96,
};
