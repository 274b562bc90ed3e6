import { noteOnCard } from "@/lib/cards";
import { openAttention, resolveAttention } from "@/lib/cards/attention";
import { SYSTEM } from "@/lib/model/access";
import { addSeconds } from "@/lib/model/time";
import { type App, inReadTransaction, inWriteTransaction, type WriteContext } from "@/lib/platform/context";
import type { PullRequest, Repository } from "@/lib/platform/db";
import { withDeadline } from "@/lib/platform/system/deadline";
import { GitHubError } from "@/lib/review/github";
import { recordFailure } from "@/lib/review/landing";
import { type ForgeAddress, forgeAddress, SetUpProblem, unknownForge } from "./address";
import { followPull, recordClosed } from "./follow";
import { Forge } from "./forge";
import { takeMerge } from "./merge";
import { adoptStray, openPull } from "./open";
import { headBranchOf, isUnchanged, record, type Standing, saveRow, standingOf, type Visit } from "./standing";
import { explainTrouble, type Trouble } from "./trouble";

const TIMEOUT_SECONDS = 120;
/** The shortest and the longest wait between two looks. A look at GitHub spends six requests of an hourly quota. */
const POLL_SECONDS = { github: [15, 300], gitea: [2, 60] } as const;
/** Between those, the wait is this share of the time since the card last moved. */
const QUIET_SHARE = 0.1;
const FAILURES_BEFORE_ALERT = 5;

/** The pull requests to look at now, the longest due first, and when the next one is due. */
export function duePullRequests(app: App): Promise<{ due: PullRequest[]; nextAt: Date | null }> {
  return inReadTransaction({ app, actor: SYSTEM }, async ({ db, now }) => ({
    due: (await db.direct.all("PullRequest", { dueAt: { lte: now } })).sort(
      (a, b) => Number(a.dueAt) - Number(b.dueAt),
    ),
    nextAt: await db.direct.next("PullRequest", "dueAt", now),
  }));
}

/** Opens or follows one card's pull request, and sets when to look again. Nothing that a forge does makes it throw. */
export async function tendPullRequest(app: App, cardId: string, signal?: AbortSignal): Promise<void> {
  const { standing, repositories } = await inReadTransaction({ app, actor: SYSTEM }, async (ctx) => ({
    standing: await standingOf(ctx, cardId),
    repositories: await ctx.db.direct.all("Repository"),
  }));
  const repository = repositories.find(({ name }) => name === standing?.row.repoName);
  if (!standing || !repository || standing.row.state === "merged") {
    return inWriteTransaction({ app, actor: SYSTEM }, async (ctx) => {
      await ctx.db.direct.update("PullRequest", { cardId, state: standing?.row.state }, { dueAt: null });
      await resolveAttention(ctx, alertKey({ cardId }));
    });
  }
  const older = repositories
    .filter(({ land, createdAt }) => land === "pull-request" && createdAt < repository.createdAt)
    .sort((a, b) => Number(a.createdAt) - Number(b.createdAt));
  const subject = { app, card: standing.card };
  let address: ForgeAddress | undefined;
  try {
    const found = forgeAddress(app, repository, older);
    address = found;
    const late = (): Error => new GitHubError("it did not answer in time");
    await withDeadline(app.clock, { seconds: TIMEOUT_SECONDS, signal, late }, async (deadline) => {
      const forge = new Forge(app, found, deadline);
      await requireKnownForge(forge, found, repository);
      await look({ ...standing, app, forge });
    });
    await record(subject, (ctx, now) => lookAgain(ctx, standing, now, found.kind));
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof GitHubError || error instanceof SetUpProblem))
      app.log.error({ err: error }, `following the pull request of ${cardId} failed`);
    const context = { repoName: repository.name, failures: standing.row.failures + 1, now: app.clock.now() };
    await record(subject, (ctx, now) => recordTrouble(ctx, now, explainTrouble(error, address, context)));
  }
}

async function requireKnownForge(forge: Forge, { isGuess }: ForgeAddress, repository: Repository): Promise<void> {
  if (isGuess && !(await forge.answersAsGitea())) throw new SetUpProblem(unknownForge(repository));
}

async function look(visit: Visit): Promise<void> {
  const { forge, row, card, landing } = visit;
  const found = row.number === null || row.state === "opening" ? null : await forge.pull(row.number);
  // If the repository has moved to another forge, the number belongs to something else there.
  const pull = found?.url === row.url || found?.branch === headBranchOf(card, landing.branch) ? found : null;
  if (pull?.state === "merged") return takeMerge(visit, pull);
  if (landing.status === "pushed") return openPull(visit, pull?.state === "open" ? pull : null);
  if (pull?.state === "open") return followPull(visit, pull);
  if (await adoptStray(visit)) return;
  await recordClosed(visit, `${row.url} ${pull ? "was closed without being merged" : "no longer exists"}.`);
}

async function lookAgain(
  ctx: WriteContext,
  before: Standing,
  now: Standing,
  kind: ForgeAddress["kind"],
): Promise<void> {
  const { row, landing } = now;
  const hasMoved = !isUnchanged(before, now) || row.state !== before.row.state || row.number !== before.row.number;
  const activeAt = hasMoved ? ctx.now : (row.activeAt ?? ctx.now);
  const [shortest, longest] = POLL_SECONDS[kind];
  const quietSeconds = (Number(ctx.now) - Number(activeAt)) / 1000;
  const seconds = hasMoved ? 0 : Math.min(longest, Math.max(shortest, Math.round(quietSeconds * QUIET_SHARE)));
  const isOver = row.state !== "open" && landing.status !== "pushed";
  await saveRow(ctx, row, { dueAt: isOver ? null : addSeconds(ctx.now, seconds), activeAt, failures: 0 });
  if (row.failures === 0) return;
  await ctx.db.direct.update("Landing", { id: landing.id, status: ["pushed", "open"] }, { detail: null });
  await resolveAttention(ctx, alertKey(row));
  ctx.announce();
}

/** A landing fails only while it lacks its pull request. One that is open can still be merged, so it is followed on. */
async function recordTrouble(ctx: WriteContext, { row, card, landing }: Standing, trouble: Trouble): Promise<void> {
  const { detail, isLasting, retryAfterSeconds } = trouble;
  const { id, branch, status } = landing;
  const givesUp = isLasting && row.state !== "open";
  const failures = givesUp ? 0 : row.failures + 1;
  await saveRow(ctx, row, { failures, dueAt: givesUp ? null : addSeconds(ctx.now, retryAfterSeconds) });
  if (givesUp) await resolveAttention(ctx, alertKey(row));
  if (isLasting && status === "pushed") return recordFailure(ctx, landing, detail);
  if (givesUp) return;
  await ctx.db.direct.update("Landing", { id, status: ["pushed", "open"] }, { detail });
  // Later failures stay out of the card's history, which a long outage would fill.
  if (failures === 1)
    await noteOnCard(ctx, card, { event: "landing_delayed", payload: { landing: id, branch, reason: detail } });
  const about = { title: card.title, detail, boardSlug: card.boardSlug, cardId: card.id };
  if (isLasting || failures >= FAILURES_BEFORE_ALERT)
    await openAttention(ctx, alertKey(row), { kind: "alert", role: "admin", ...about });
  ctx.announce();
}

function alertKey({ cardId }: { cardId: string }): string {
  return `forge:${cardId}`;
}
