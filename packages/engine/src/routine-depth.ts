// Whether a routine is running. Only then may code hold a typed array over an array's memory.
let depth = 0;

export function enterRoutine(): void {
  depth++;
}

export function leaveRoutine(): void {
  depth--;
}

export function isInRoutine(): boolean {
  return depth > 0;
}
