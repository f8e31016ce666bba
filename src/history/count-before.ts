/** Returns how many items at the start of a sorted list satisfy `isBefore`, by binary search. */
export function countBefore<Item>(sorted: readonly Item[], isBefore: (item: Item) => boolean): number {
  let low = sorted.length;
  let high = sorted.length;
  // Most searches end among the newest items, so we first stride back from the end. A long history then costs no more.
  for (let stride = 1; low > 0 && !isBefore(sorted[low - 1]!); stride *= 8) {
    high = low - 1;
    low = Math.max(0, low - stride);
  }
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(sorted[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}
