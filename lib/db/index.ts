export { type Database, openDatabase, type Queries } from "./database";
export { asStorageRefusal } from "./faults";
export type {
  Attachment,
  Attention,
  Board,
  Card,
  Comment,
  Credential,
  Event,
  Handoff,
  Lane,
  Person,
  Prisma,
  Run,
  Runner,
  Tally,
} from "./generated/prisma/client";
export { prepareDatabase } from "./prepare";
