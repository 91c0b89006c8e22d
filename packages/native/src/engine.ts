import { checkChoice, LimitError } from "@ndkit/primitives";
import { loadAddon, MAX_THREADS } from "./addon.ts";
import { NativeBackend } from "./backend.ts";
import { defaultThreads } from "./cores.ts";
import { type Watched, Watcher } from "./memory/watcher.ts";

/** A value, if one was chosen, after the name by which it was given. */
type Setting = readonly [name: string, value: unknown];

/** One instance of the addon, from which backends with different settings are started. */
export class Engine<Loan extends Watched> {
  readonly addon = loadAddon();
  readonly watcher: Watcher<Loan>;
  readonly #noRoomFor: (what: string) => Error;

  /** @throws if there is no binary for this platform, or if it does not load. */
  constructor(leastBudget: number, noRoomFor: (what: string) => Error) {
    this.watcher = new Watcher(this.addon, leastBudget);
    this.#noRoomFor = noRoomFor;
  }

  /** @throws if this machine cannot have the settings. Nothing changes then. */
  start(
    [isaName, wantedIsa]: Setting,
    [threadsName, wantedThreads]: Setting,
    demandedBy: string | undefined,
  ) {
    const op = "configure";
    const isas = this.addon.isas();
    const isa = checkChoice(op, isaName, wantedIsa ?? isas[0], isas);
    const threads = (wantedThreads as number | undefined) ?? defaultThreads();
    if (threads > MAX_THREADS) {
      throw new LimitError(`${op}: ${threadsName} may be at most ${MAX_THREADS}, received ${threads}`);
    }
    this.addon.configure(isa, threads);
    const reason = demandedBy ?? "the native addon loaded";
    return new NativeBackend(this.addon, { name: "native" as const, isa, threads, reason }, this.#noRoomFor);
  }
}
