export { type Database, openDatabase, type Queries } from "./database";
export { asStorageRefusal } from "./faults";
export type {
  Ask,
  Attachment,
  Attention,
  Board,
  Card,
  Clock,
  Comment,
  Credential,
  Delivery,
  Event,
  Firing,
  Form,
  Gate,
  Handoff,
  Intent,
  Job,
  Lane,
  Model,
  Person,
  Prisma,
  Proposal,
  Run,
  Runner,
  Spend,
  Subscription,
  Tally,
  Target,
} from "./generated/prisma/client";
export { prepareDatabase } from "./prepare";
export { type IndexQuery, matchIndex, nextToIndex, type Phrase, storeIndexEntries, TOKEN_CHARACTERS } from "./search";
