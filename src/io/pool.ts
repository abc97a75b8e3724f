import pMap from "p-map";

/** Maps `inputs` in order, with enough at work at once to keep each core busy with a program. */
export function mapConcurrently<Input, Output>(
  inputs: readonly Input[],
  work: (input: Input) => Promise<Output>,
): Promise<Output[]> {
  return pMap(inputs, work, { concurrency: navigator.hardwareConcurrency + 1 });
}
