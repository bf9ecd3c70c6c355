/** Size limits of a log. Parsing throws as soon as one is exceeded. */
export const LOG_LIMITS = Object.freeze({
  /** Numbers in one list, and therefore rows in one log. */
  maxListLength: 5_000_000,
  maxLogBytes: 256_000_000,
  /** Cells in the columns that are read from one log. */
  maxLogCellCount: 25_000_000,
});
