/** Calls `compute` once for each key, since thousands of workloads ask it the same thing. */
export function memoized<Argument, Result extends NonNullable<unknown>>(
  compute: (argument: Argument) => Result,
  keyOf: (argument: Argument) => unknown = (argument) => argument,
): (argument: Argument) => Result {
  const known = new Map<unknown, Result>();
  return (argument) => {
    const key = keyOf(argument);
    const result = known.get(key) ?? compute(argument);
    known.set(key, result);
    return result;
  };
}
