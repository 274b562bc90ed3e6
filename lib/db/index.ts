export { type Database, openDatabase, type Queries } from "./database";
export { asStorageRefusal } from "./faults";
export type {
  Ask,
  Attachment,
  Attention,
  Board,
  Card,
  Comment,
  Credential,
  Event,
  Gate,
  Handoff,
  Intent,
  Lane,
  Model,
  Person,
  Prisma,
  Proposal,
  Run,
  Runner,
  Spend,
  Tally,
} from "./generated/prisma/client";
export { prepareDatabase } from "./prepare";
