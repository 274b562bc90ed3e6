import type { StoredRow } from "@/lib/platform/db";
import { randomHex } from "@/lib/platform/system/random";

/** How one table's rows travel. The columns in `REFERENCES` are renumbered without being named here. */
export interface Carried {
  /** Picks the board's rows. */
  where: string;
  /** A text key that is unique over the install, and how to draw another if it is taken. An integer `id` needs nothing. */
  key?: { column: string; fresh(old: string, attempt: number): string };
  /** Further columns that hold another row's id, with that row's table. */
  references?: Record<string, string>;
  /** JSON columns that hold ids, under the keys in `JSON_REFERENCES`. */
  json?: string[];
  /** Columns that hold the hash of a stored file. */
  files?: string[];
  /** What is written in place of a secret. */
  withheld?: StoredRow;
  /** The row is one person's own, and is dropped if they are not on the new server. */
  personal?: true;
}

const ON_BOARD = "boardSlug = @board";
const under = (table: string, column: string): string => `${column} IN (SELECT id FROM ${table} WHERE ${ON_BOARD})`;
const OF_CARD = under("Card", "cardId");
const drawn = (prefix: string, bytes: number): Carried["key"] => ({
  column: "id",
  fresh: () => prefix + randomHex(bytes),
});

/** Every table of a board, each after those that it has a relation to. A new one is a line here or in `LEFT_OUT`. */
export const CARRIED: Record<string, Carried> = {
  Board: { where: "slug = @board", withheld: { env: "{}" } },
  Card: {
    where: ON_BOARD,
    key: drawn("t_", 4),
    references: {
      originId: "Card",
      rootId: "Card",
      reviewsId: "Card",
      revertsId: "Card",
      currentRunId: "Run",
      createdByRunId: "Run",
    },
    json: ["breaker"],
  },
  Link: { where: under("Card", "childId"), references: { parentId: "Card", childId: "Card" } },
  Run: {
    where: ON_BOARD,
    json: ["submission", "evidence"],
    withheld: { marker: null, grant: null, peerTask: null, peerState: null },
  },
  Comment: { where: OF_CARD, references: { readByRunId: "Run" } },
  Attachment: { where: OF_CARD, files: ["sha256"] },
  Handoff: { where: OF_CARD, json: ["artifacts", "changes"] },
  Parcel: { where: OF_CARD, files: ["sha256"] },
  Landing: { where: OF_CARD },
  Intent: { where: OF_CARD },
  Ask: { where: under("Run", "runId") },
  Spend: { where: ON_BOARD },
  Watcher: { where: OF_CARD, personal: true },
  Proposal: { where: ON_BOARD },
  Port: { where: under("Card", "copyId"), references: { copyId: "Card" } },
  Form: { where: ON_BOARD, key: { column: "name", fresh: (old, attempt) => `${old.slice(0, 56)}-${attempt + 1}` } },
  SavedView: { where: ON_BOARD, personal: true },
  Job: { where: ON_BOARD, key: drawn("", 6), json: ["spec"], withheld: { webhookSecret: null } },
  Firing: { where: under("Job", "jobId") },
  Conversation: { where: ON_BOARD, key: drawn("c_", 4) },
  Message: { where: under("Conversation", "conversationId"), references: { answers: "Message" } },
  Patch: { where: ON_BOARD },
  DocSite: { where: ON_BOARD },
  DocScan: { where: under("DocSite", "siteId") },
  DocPage: { where: under("DocSite", "siteId") },
  DocChange: { where: under("DocSite", "siteId"), references: { scanId: "DocScan" } },
  Attention: { where: ON_BOARD },
  Event: { where: ON_BOARD, json: ["payload"] },
};

/** A patch without its file's content is history: it can be neither applied nor reverted. */
export const WITHOUT_FILE = { root: "", before: null, after: "" };

const SHARED = "All boards share it";
const SKILLS = "It rates this server's skills, and a copy would count each card twice";
const HERMES = "It ties a Hermes home to one board of this server, and a copy must not be synced with it";
const SECRET = "It holds credentials";
const DERIVED = "Triggers make it again";
const MOMENT = "It describes this server at this moment";
const ADDRESSED = "It names this server's targets, and a copy would send everything twice";

/** Each with the reason. */
export const LEFT_OUT: Record<string, string> = {
  Tally: DERIVED,
  AttentionTally: DERIVED,
  SearchQueue: DERIVED,
  Gate: `${SHARED}. Each card takes its gates along`,
  Repository: `${SHARED}. The manifest says what each is, so that cards find it again`,
  Place: SHARED,
  PullRequest: "This server follows it, and a copy would send its maker back twice",
  Chore: MOMENT,
  Model: SHARED,
  Lane: SHARED,
  Setting: SHARED,
  Person: `${SHARED}. Names travel, so that rows find their people again`,
  SkillVersion: SHARED,
  SkillUse: SKILLS,
  SkillTrial: SKILLS,
  Credential: SECRET,
  Receipt: SECRET,
  Target: SECRET,
  TelegramChat: SECRET,
  TelegramCode: SECRET,
  TelegramGuess: MOMENT,
  Upload: MOMENT,
  Runner: MOMENT,
  Host: SHARED,
  LeftWorkspace: MOMENT,
  Clock: MOMENT,
  Subscription: ADDRESSED,
  Delivery: ADDRESSED,
  SentMessage: ADDRESSED,
  InboundMessage: "It leads a repeated A2A message to its one card, which a copy is not",
  ImportedCard: HERMES,
  ImportedItem: HERMES,
};

/** Columns that mean the same in every table. */
const REFERENCES: Record<string, string> = {
  boardSlug: "Board",
  cardId: "Card",
  runId: "Run",
  handoffId: "Handoff",
  jobId: "Job",
  conversationId: "Conversation",
  siteId: "DocSite",
  personId: "Person",
  ownerId: "Person",
  requesterId: "Person",
};

export const JSON_REFERENCES = new Map(
  Object.entries({
    run_id: "Run",
    attachment_id: "Attachment",
    diff_id: "Attachment",
    ask: "Ask",
    comment: "Comment",
    landing: "Landing",
    proposal: "Proposal",
    firing: "Firing",
    patch: "Patch",
    site: "DocSite",
    scan: "DocScan",
  }),
);

export function referencesOf(table: string): [column: string, table: string][] {
  return Object.entries({ ...REFERENCES, ...CARRIED[table]?.references });
}

/** The person that a column such as `submittedByKey` names. */
export function personInKey(column: string, value: unknown): number | null {
  const id = column.endsWith("Key") && column !== "idempotencyKey" && /^person:(\d+)$/.exec(String(value))?.[1];
  return id ? Number(id) : null;
}
