/** Counts by two keys. An entry that returns to zero is dropped, so a tally holds only what is counted now. */
export class Tally {
  private readonly rows = new Map<string, Map<string, number>>();

  add(rowKey: string, columnKey: string, amount: number): void {
    let row = this.rows.get(rowKey);
    if (!row) {
      row = new Map();
      this.rows.set(rowKey, row);
    }
    const count = (row.get(columnKey) ?? 0) + amount;
    if (count !== 0) row.set(columnKey, count);
    else if (row.delete(columnKey) && row.size === 0) this.rows.delete(rowKey);
  }

  row(rowKey: string): ReadonlyMap<string, number> {
    return this.rows.get(rowKey) ?? EMPTY_ROW;
  }

  count(rowKey: string, columnKey: string): number {
    return this.rows.get(rowKey)?.get(columnKey) ?? 0;
  }

  /** Each column's sum over the given rows. */
  sum(rowKeys: Iterable<string>): Map<string, number> {
    const sums = new Map<string, number>();
    for (const rowKey of rowKeys) {
      for (const [columnKey, count] of this.row(rowKey)) sums.set(columnKey, (sums.get(columnKey) ?? 0) + count);
    }
    return sums;
  }
}

const EMPTY_ROW: ReadonlyMap<string, number> = new Map();
