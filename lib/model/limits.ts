const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  titleCharacters: 1000,
  bodyBytes: MIB,
  /** A comment, a summary, a reason, or metadata as JSON. */
  noteBytes: 256 * KIB,
  jsonDepth: 32,
  /** Commits and LFS objects that travel in one piece. */
  parcelBytes: 2000 * MIB,
  attachmentBytes: 100 * MIB,
  artifacts: 100,
  parents: 1000,
  batchCards: 10_000,
  portedCards: 1000,
  /** A board's archive, as it is sent. */
  archiveBytes: 64 * 1024 * MIB,
  logBytes: 50 * MIB,
  contextCharacters: 64_000,
  /** The context as a file, or page by page. */
  wholeContextCharacters: 32_000_000,
  /** Room for the largest fields together, with every character escaped. */
  requestBytes: 16 * MIB,
} as const;

export const SESSION_SECONDS = 30 * 86_400;

export const HOST_LEASE_SECONDS = { least: 5, usual: 60, most: 3600 } as const;
