const WIDTH = 8;

/** Like `map`, with a few calls under way at a time. */
export async function inParallel<T, R>(
  items: readonly T[],
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  await Promise.all(Array.from({ length: WIDTH }, async () => {
    for (const [i, item] of queue) results[i] = await work(item);
  }));
  return results;
}
