export { copyDatabase } from "./backup";
export { type BulkRows, cardsAtOddsWithParents, insertRows, lastRowId } from "./bulk";
export { cardsInOrder, type SortKey } from "./card-list";
export { type Database, openDatabase, type Queries } from "./database";
export {
  copiedRowsHolding,
  dropFreedBytes,
  overwriteRows,
  purgeIndex,
  readAgain,
  rowsHolding,
  type TextRow,
  type TextTable,
} from "./erase";
export { type Census, CURRENT_FORMAT, damageIn, formatOf, isDamage, sqliteVersion, takeCensus } from "./examine";
export { asStorageRefusal } from "./faults";
export { ForeignDatabase, type ForeignRow } from "./foreign";
export type {
  Ask,
  Attachment,
  Attention,
  Board,
  Card,
  Chore,
  Clock,
  Comment,
  Conversation,
  Credential,
  Delivery,
  DocSite,
  Event,
  Firing,
  Form,
  Gate,
  Handoff,
  Host,
  Intent,
  Job,
  Landing,
  Lane,
  Message,
  Model,
  Patch,
  Person,
  Place,
  Prisma,
  Proposal,
  PullRequest,
  Repository,
  Run,
  Runner,
  SkillVersion,
  Subscription,
  Tally,
  Target,
  TelegramChat,
} from "./generated/prisma/client";
export { ATTENTION_RULE, findBreaches, ORPHAN_RULE, READY_RULE } from "./invariants";
export { unfinishedParents, waitingChildren } from "./links";
export { hadDatabase, prepareDatabase } from "./prepare";
export {
  addParts,
  copyPages,
  damagedIndexes,
  danglingRows,
  missingParts,
  RECOMPUTED_RULES,
  rebuildIndexes,
  recompute,
} from "./rebuild";
export { dropOldestReceipts } from "./receipts";
export { carryOver, disownProcesses, isOpenElsewhere, liveMarkers, upgradeCopy } from "./restore";
export { type IndexQuery, matchIndex, nextToIndex, type Phrase, storeIndexEntries, TOKEN_CHARACTERS } from "./search";
export {
  brokenRule,
  type Column,
  columnsOf,
  insertStored,
  Snapshot,
  type StoredRow,
  takenAmong,
} from "./tables";
