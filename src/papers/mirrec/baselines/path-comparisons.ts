/** A path's components, each numbered so that they compare quickly. */
export type Components = readonly number[];

/** RevFinder's four measures of what two paths share, in components. */
export const PATH_COMPARISONS: readonly ((first: Components, second: Components) => number)[] = [
  commonPrefix,
  commonSuffix,
  commonSubstring,
  commonSubsequence,
];

function commonPrefix(first: Components, second: Components): number {
  return runFrom(first, 0, second, 0);
}

function commonSuffix(first: Components, second: Components): number {
  const most = Math.min(first.length, second.length);
  let length = 0;
  while (length < most && first[first.length - 1 - length] === second[second.length - 1 - length]) length++;
  return length;
}

function commonSubstring(first: Components, second: Components): number {
  let longest = 0;
  for (let start = 0; start < first.length - longest; start++) {
    for (let otherStart = 0; otherStart < second.length - longest; otherStart++) {
      longest = Math.max(longest, runFrom(first, start, second, otherStart));
    }
  }
  return longest;
}

function commonSubsequence(first: Components, second: Components): number {
  // `ends[n]` is the earliest position in `second` at which a common subsequence of n + 1 components can end.
  const ends: number[] = [];
  for (const component of first) {
    for (let position = second.length - 1; position >= 0; position--) {
      if (second[position] !== component) continue;
      let length = 0;
      while (length < ends.length && ends[length]! < position) length++;
      ends[length] = position;
    }
  }
  return ends.length;
}

function runFrom(first: Components, start: number, second: Components, otherStart: number): number {
  const most = Math.min(first.length - start, second.length - otherStart);
  let length = 0;
  while (length < most && first[start + length] === second[otherStart + length]) length++;
  return length;
}
