/** Calls `compute` once for each key, since thousands of workloads ask it the same thing. */
export function memoized<Argument, Result>(
  compute: (argument: Argument) => Result,
  keyOf: (argument: Argument) => unknown = (argument) => argument,
): (argument: Argument) => Result {
  const known = new Map<unknown, Result>();
  return (argument) => known.getOrInsertComputed(keyOf(argument), () => compute(argument));
}
