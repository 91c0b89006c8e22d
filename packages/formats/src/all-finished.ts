/**
 * As `Promise.all`, but none is still at work when it fails. After a failure, memory may be recycled or a file
 * closed, and nothing may be using them by then.
 */
export async function allFinished<T>(promises: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
