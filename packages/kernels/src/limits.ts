import { RUN_ITEMS } from "./ops/block-formats.ts";
import { BLOCK_SLACK_BYTES, STRIPE_VECTORS } from "./quantized.ts";

/** The numbers that TypeScript and the addon must agree on. The addon's build writes them into a C header. */
export const limits = {
  /** The inputs and outputs of one kernel. */
  MAX_ARGUMENTS: 8,
  /** The arrays that one job reads and writes. */
  MAX_OPERANDS: 128,
  /** Those, and a program's temporaries. */
  MAX_SLOTS: 768,
  MAX_STEPS: 512,
  MAX_THREADS: 256,
  /** The fewest candidates that a partial sort holds beside the items that it keeps. */
  MIN_CANDIDATES: 32,
  /** The most vectors of a thin product, and the greatest depth and width of a matrix that is kept in registers. */
  MAX_THIN_VECTORS: 16,
  TINY_LENGTH: 4,
  RUN_ITEMS,
  STRIPE_VECTORS,
  BLOCK_SLACK_BYTES,
  CACHE_LINE: 64,
  HUGE_PAGE: 2 * 2 ** 20,
  /** What running a job can answer. */
  CHECK_FAILED: 1,
  UNPREPARED: 2,
} as const;
