import { z } from "zod";
import { markHostLost, noteContact, requireSameVersion } from "@/lib/fleet/hosts";
import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { choreJson } from "@/lib/model/json-columns";
import { isRemote } from "@/lib/model/placement";
import { addSeconds, RUNNER_LEASE_SECONDS } from "@/lib/model/time";
import { choreRequest } from "@/lib/model/views/git-work";
import { runStateView } from "@/lib/model/views/runner";
import { read, write } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";
import { randomHex } from "@/lib/platform/system/random";
import { loadRunner, runnerRef } from "./ownership";

/** Each `muster dispatch` is a runner of its own, so stopped ones would pile up. */
const FORGET_SECONDS = 86_400;

const processIdentity = z.strictObject({ pid: z.int().positive(), birth: z.string().nullable() });

export const registerRunner = write({
  summary: "Announce a runner that has just started",
  route: "POST /runners",
  access: ["supervise"],
  input: processIdentity.extend({ standing: z.boolean().describe("False for one that makes a single pass") }),
  output: runnerRef,
  async run(ctx, input) {
    const host = ctx.actor.host ?? LOCAL_HOST;
    const busy = await ctx.db.run.findMany({ where: { releasedAt: null, host }, select: { runnerId: true } });
    await ctx.db.runner.deleteMany({
      where: {
        host,
        lastSeenAt: { lt: addSeconds(ctx.now, -FORGET_SECONDS) },
        stoppedAt: { not: null },
        id: { notIn: busy.flatMap((run) => run.runnerId ?? []) },
      },
    });
    // Only on the server can one runner tell whether another lives, so any other host has one runner at a time.
    if (isRemote(host))
      await ctx.db.runner.updateMany({ where: { host, stoppedAt: null }, data: { stoppedAt: ctx.now } });
    const id = `r_${randomHex(6)}`;
    await ctx.db.runner.create({ data: { ...input, id, host, startedAt: ctx.now, lastSeenAt: ctx.now } });
    if (input.standing) await appendEvent(ctx, { kind: "fleet_runner_started", payload: { host, runner: id } });
    return { runner_id: id };
  },
});

export const renewRunner = write({
  summary: "Say that a runner is alive, and renew all its leases",
  route: "POST /runners/{runner_id}/renew",
  access: ["supervise"],
  input: runnerRef.extend({ version: field.label.optional() }),
  output: z.object({}),
  async run(ctx, { runner_id: id, version }) {
    if (version) requireSameVersion(version);
    if (isRemote(ctx.actor.host)) {
      if ((await loadRunner(ctx, id)).stoppedAt) {
        throw new Refusal(
          "conflict",
          `Another runner has started as the host "${ctx.actor.host}", and replaced this one.`,
        );
      }
      await noteContact(ctx, ctx.actor.host);
    }
    await ctx.db.runner.updateMany({ where: { id, host: ctx.actor.host }, data: { lastSeenAt: ctx.now } });
    await ctx.db.run.updateMany({
      where: { releasedAt: null, endedAt: null, runnerId: id, host: ctx.actor.host },
      data: { leaseExpiresAt: addSeconds(ctx.now, RUNNER_LEASE_SECONDS) },
    });
    return {};
  },
});

export const stopRunner = write({
  summary: "Announce that a runner has stopped",
  route: "POST /runners/{runner_id}/stop",
  access: ["supervise"],
  input: runnerRef,
  output: z.object({}),
  async run(ctx, { runner_id }) {
    const { id, host, standing, stoppedAt } = await loadRunner(ctx, runner_id);
    if (isRemote(host) && !stoppedAt) await markHostLost(ctx, host);
    await ctx.db.runner.update({ where: { id }, data: { stoppedAt: ctx.now } });
    if (standing) await appendEvent(ctx, { kind: "fleet_runner_stopped", payload: { host, runner: id } });
    return {};
  },
});

const POLLED_COLUMNS = [
  "id",
  "runnerId",
  "outcome",
  "turns",
  "phase",
  "dueAt",
  "waitPid",
  "waitBirth",
  "endedByWorker",
  "lastHeartbeatAt",
] as const;

export const pollRunner = read({
  summary: "Show a runner the state of its runs, and who has the other runs on its host",
  route: "GET /runners/{runner_id}/runs",
  access: ["supervise"],
  input: runnerRef,
  output: z.object({
    runs: z.array(runStateView),
    chores: z
      .array(z.object({ chore_id: z.int(), request: choreRequest }))
      .describe("Git work that waits for this host"),
    unowned: z.array(z.int()).describe("Runs of people and outside claimers whose hand-offs need checking"),
    others: z.array(
      processIdentity.extend({
        runner_id: z.string(),
        stopped: z.boolean(),
        silent: z.boolean(),
        run_ids: z.array(z.int()),
      }),
    ),
  }),
  async run(ctx, { runner_id }) {
    const live = { releasedAt: null, host: ctx.actor.host };
    const runs = await ctx.db.direct.all("Run", live, POLLED_COLUMNS);
    const asked = await ctx.db.direct.all("Chore", { host: ctx.actor.host, doneAt: null });
    const chores = asked
      .sort((a, b) => a.id - b.id)
      .map((row) => ({ chore_id: row.id, request: choreJson.request.read(row) }));
    if (runs.length === 0) return { chores, runs: [], others: [], unowned: [] };
    const submitted = await ctx.db.direct.all("Run", { ...live, submission: { gt: "" } }, ["id"]);
    const decided = { runId: runs.map((run) => run.id), allowed: [true, false] };
    const answered = await ctx.db.direct.all("Ask", decided, ["id", "runId", "allowed"]);
    const otherIds = runs.flatMap(({ runnerId }) => (runnerId !== null && runnerId !== runner_id ? runnerId : []));
    const others = otherIds.length > 0 ? await ctx.db.runner.findMany({ where: { id: { in: otherIds } } }) : [];
    return {
      chores,
      runs: runs
        .filter((run) => run.runnerId === runner_id)
        .map((run) => ({
          run_id: run.id,
          outcome: run.outcome,
          turn: run.turns,
          phase: run.phase,
          due_in_ms: run.dueAt && run.dueAt.getTime() - ctx.now.getTime(),
          waits_for: run.waitPid === null ? null : { pid: run.waitPid, birth: run.waitBirth },
          ended_by_worker: run.endedByWorker,
          submitted: submitted.some(({ id }) => id === run.id),
          answers: answered
            .filter((ask) => ask.runId === run.id)
            .map(({ id, allowed }) => ({ id, allowed: allowed === true })),
          heartbeat_age_ms: run.lastHeartbeatAt && ctx.now.getTime() - run.lastHeartbeatAt.getTime(),
        })),
      unowned: runs.filter((run) => run.runnerId === null).map((run) => run.id),
      others: others.map((other) => ({
        runner_id: other.id,
        pid: other.pid,
        birth: other.birth,
        stopped: other.stoppedAt !== null,
        silent: addSeconds(other.lastSeenAt, RUNNER_LEASE_SECONDS) < ctx.now,
        run_ids: runs.filter((run) => run.runnerId === other.id).map((run) => run.id),
      })),
    };
  },
});
