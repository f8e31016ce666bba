/** Returns how often each key occurs, most frequent first. Ties are in order of key. */
export function frequencies(keys: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return new Map(
    [...counts].sort(([firstKey, first], [secondKey, second]) => second - first || (firstKey < secondKey ? -1 : 1)),
  );
}
