import type { Status } from "@/lib/model/statuses";
import type { DiagnosticView } from "@/lib/model/views/diagnostics";
import type { FleetView } from "@/lib/model/views/fleet";
import type { Context } from "@/lib/platform/context";
import type { Card, Prisma } from "@/lib/platform/db";

export const OPEN: readonly Status[] = ["triage", "todo", "scheduled", "ready", "running", "blocked", "review"];
export const DAY_SECONDS = 86_400;
/** No rule looks at more cards than this, however large the board is. */
export const MAX_SUSPECTS = 200;

export const SUSPECT_COLUMNS = {
  id: true,
  boardSlug: true,
  title: true,
  status: true,
  statusSince: true,
  currentRunId: true,
  assignee: true,
  reviewer: true,
  holdReason: true,
  failures: true,
  maxRetries: true,
  lastError: true,
  handoffId: true,
} as const;
export type Suspect = Pick<Card, keyof typeof SUSPECT_COLUMNS>;

type Essentials = "kind" | "severity" | "title" | "detail" | "actions";
/** The first action is the suggested one. */
export type Finding = { card: Suspect } & Pick<DiagnosticView, Essentials> & Partial<DiagnosticView>;
export type Rule = (survey: Survey) => Promise<Finding[]>;

/** One look at some boards, or at one card. */
export class Survey {
  truncated = false;

  constructor(
    readonly ctx: Context,
    readonly fleet: FleetView,
    readonly boards: string[],
    readonly cardId?: string,
  ) {}

  /** The cards that have been in their status longest. */
  async suspects(statuses: readonly Status[], where: Prisma.CardWhereInput = {}): Promise<Suspect[]> {
    return this.bounded(await this.find(statuses, where, "asc"));
  }

  /** The newest cards, where more of them is no sign of more trouble. */
  sample(statuses: readonly Status[], where: Prisma.CardWhereInput): Promise<Suspect[]> {
    return this.find(statuses, where, "desc");
  }

  /** Always by board and status, which an index serves, so that no other card is read. */
  private find(statuses: readonly Status[], where: Prisma.CardWhereInput, order: Prisma.SortOrder): Promise<Suspect[]> {
    const scope = { id: this.cardId, boardSlug: { in: this.boards }, status: { in: [...statuses] }, reference: false };
    return this.ctx.db.card.findMany({
      where: { AND: [scope, where] },
      select: SUSPECT_COLUMNS,
      orderBy: { statusSince: order },
      take: MAX_SUSPECTS + 1,
    });
  }

  bounded<Row>(rows: Row[]): Row[] {
    if (rows.length > MAX_SUSPECTS) this.truncated = true;
    return rows.slice(0, MAX_SUSPECTS);
  }
}
