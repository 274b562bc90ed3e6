import { specOf } from "@/lib/automation/jobs";
import { conversationPath } from "@/lib/model/conversations";
import type { Dependent, DependentKind } from "@/lib/model/dependents";
import { firstLine } from "@/lib/model/format";
import { jobPath } from "@/lib/model/job-words";
import type { JobSpec } from "@/lib/model/jobs";
import { cardPath } from "@/lib/model/paths";
import { STATUSES } from "@/lib/model/statuses";
import type { Context } from "@/lib/platform/context";
import type { Board, Card, Conversation, DocSite, Form, Job, Repository, Subscription } from "@/lib/platform/db";

const TITLE_CHARACTERS = 80;
const OPEN = STATUSES.filter((status) => status !== "done" && status !== "archived");
const CARD_COLUMNS = [
  ...["seq", "id", "boardSlug", "title", "status", "assignee", "reviewer", "reference", "gates", "consequence"],
  ...["goalMode", "repoName", "landing", "workspaceHost"],
] as const;

type CardFacts = Pick<Card, (typeof CARD_COLUMNS)[number]>;
type CardMatch = Partial<Pick<Card, "assignee" | "reviewer" | "repoName">> & { id?: string[] };

/** What a removal does to a dependent. */
type Fate = Pick<Dependent, "effect" | "breaks">;

export const breaks = (effect: string): Fate => ({ effect, breaks: true });
export const survives = (effect: string): Fate => ({ effect, breaks: false });

/** All that is still at work, and so could depend on a setting. Nothing on an archived board is. */
export class Scene {
  private constructor(
    readonly ctx: Context,
    private readonly open: Map<string, Board>,
  ) {}

  static async load(ctx: Context): Promise<Scene> {
    const boards = await ctx.db.board.findMany({ where: { archivedAt: null }, orderBy: { slug: "asc" } });
    return new Scene(ctx, new Map(boards.map((board) => [board.slug, board])));
  }

  private get onOpenBoards(): { boardSlug: { in: string[] } } {
    return { boardSlug: { in: [...this.open.keys()] } };
  }

  boards(fate: Fate, depends: (board: Board) => unknown): Dependent[] {
    return [...this.open.values()]
      .filter(depends)
      .map(({ slug }) => entry(fate, "board", slug, slug, "/settings/boards"));
  }

  /** The open cards, unless `statuses` names others. */
  async cards(
    fate: Fate,
    match: CardMatch,
    depends: (card: CardFacts, board: Board) => unknown = () => true,
    statuses: readonly string[] = OPEN,
  ): Promise<Dependent[]> {
    const cards = await this.ctx.db.direct.all("Card", { ...match, status: statuses, reference: false }, CARD_COLUMNS);
    return cards
      .sort((a, b) => a.seq - b.seq)
      .flatMap((card) => {
        const { id, boardSlug, title } = card;
        const board = this.open.get(boardSlug);
        const path = cardPath({ board: boardSlug, id });
        return board && depends(card, board) ? entry(fate, "card", id, boardSlug, path, title) : [];
      });
  }

  async jobs(fate: Fate, depends: (spec: JobSpec, job: Job, board: Board) => unknown): Promise<Dependent[]> {
    const where = { ...this.onOpenBoards, state: { notIn: ["completed", "removed"] } };
    return (await this.ctx.db.job.findMany({ where, orderBy: { createdAt: "asc" } })).flatMap((job) => {
      const board = this.open.get(job.boardSlug);
      const isDependent = board && depends(specOf(job), job, board);
      return isDependent ? entry(fate, "job", job.id, job.boardSlug, jobPath(job.id), job.name) : [];
    });
  }

  async forms(fate: Fate, depends: (form: Form) => unknown): Promise<Dependent[]> {
    const forms = await this.ctx.db.form.findMany({ where: this.onOpenBoards, orderBy: { name: "asc" } });
    return forms.filter(depends).map((form) => entry(fate, "form", form.name, form.boardSlug, "/settings/forms"));
  }

  async repositories(fate: Fate, depends: (repository: Repository) => unknown): Promise<Dependent[]> {
    const all = await this.ctx.db.repository.findMany({ orderBy: { name: "asc" } });
    return all.filter(depends).map(({ name }) => entry(fate, "repo", name, null, "/settings/repositories"));
  }

  async conversations(fate: Fate, depends: (chat: Conversation) => unknown): Promise<Dependent[]> {
    const where = { ...this.onOpenBoards, archivedAt: null };
    return (await this.ctx.db.conversation.findMany({ where, orderBy: { createdAt: "asc" } }))
      .filter(depends)
      .map(({ id, boardSlug, title }) => entry(fate, "conversation", id, boardSlug, conversationPath(id), title));
  }

  async sites(fate: Fate, depends: (site: DocSite) => unknown): Promise<Dependent[]> {
    const sites = await this.ctx.db.docSite.findMany({ where: this.onOpenBoards, orderBy: { id: "asc" } });
    return sites
      .filter(depends)
      .map(({ id, boardSlug, prefix }) => entry(fate, "site", id, boardSlug, "/learn", prefix));
  }

  async subscriptions(fate: Fate, depends: (subscription: Subscription) => unknown): Promise<Dependent[]> {
    return (await this.ctx.db.direct.all("Subscription"))
      .filter((one) => (one.boardSlug === null || this.open.has(one.boardSlug)) && depends(one))
      .sort((a, b) => a.id - b.id)
      .map(({ id, boardSlug, subject, subscriber }) => {
        const title = `${subscriber} follows ${subject === "inbox" ? "their inbox" : subject.replace(":", " ")}`;
        return entry(fate, "subscription", id, boardSlug, null, title);
      });
  }

  async patches(fate: Fate, targetPrefix: string): Promise<Dependent[]> {
    const patches = await this.ctx.db.patch.findMany({
      where: { ...this.onOpenBoards, status: "open" },
      select: { id: true, boardSlug: true, target: true },
      orderBy: { id: "asc" },
    });
    return patches
      .filter(({ target }) => target.startsWith(targetPrefix))
      .map(({ id, boardSlug, target }) => entry(fate, "patch", id, boardSlug, null, target));
  }
}

function entry(
  fate: Fate,
  kind: DependentKind,
  id: string | number,
  board: string | null,
  path: string | null,
  title?: string,
): Dependent {
  return { ...fate, kind, id, board, path, title: title && firstLine(title, TITLE_CHARACTERS) };
}
