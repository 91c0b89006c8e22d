// The little of MPI that data-parallel training needs. MPICH's handles are plain integers; Open MPI's are not.
import * as nd from "ndkit";

const COMM_WORLD = 0x44000000;
const FLOAT = 0x4c00040a;
const SUM = 0x58000003;
/** In the place of the array to send, it says to send the one that receives. It is the address -1. */
const IN_PLACE = BigInt.asUintN(64, -1n);
/** The process has threads of its own, but only this one calls MPI. */
const THREAD_FUNNELED = 1;

export interface World {
  /** Which process this is, from 0. */
  readonly rank: number;
  readonly size: number;
  /** Replaces a float32 array, in its own memory, with its mean over all the processes. Each has to call it in turn. */
  average(array: nd.NDArray): void;
  leave(): void;
}

/** Joins the processes that `mpiexec` started. MPI ends them all if a call fails, so no status needs checking. */
export function joinWorld(): World {
  const mpi = nd.loadLibrary("libmpich.so.12", {
    MPI_Init_thread: { args: ["int32*", "pointer", "int32", "int32*"], returns: "int32" },
    MPI_Comm_rank: { args: ["int32", "int32*"], returns: "int32" },
    MPI_Comm_size: { args: ["int32", "int32*"], returns: "int32" },
    MPI_Allreduce: { args: ["pointer", "float32*", "int32", "int32", "int32", "int32"], returns: "int32" },
    MPI_Finalize: { args: [], returns: "int32" },
  });
  const [provided, rank, size] = [new nd.IntPointer(1), new nd.IntPointer(1), new nd.IntPointer(1)];
  mpi.MPI_Init_thread(null, null, THREAD_FUNNELED, provided);
  mpi.MPI_Comm_rank(COMM_WORLD, rank);
  mpi.MPI_Comm_size(COMM_WORLD, size);
  return {
    rank: rank.get(),
    size: size.get(),
    average(array) {
      mpi.MPI_Allreduce(IN_PLACE, array, array.size, FLOAT, SUM, COMM_WORLD);
      array.divide(size.get(), { out: array });
    },
    leave: () => void mpi.MPI_Finalize(),
  };
}
