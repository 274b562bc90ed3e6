import { type Command, Option } from "@commander-js/extra-typings";
import { CLEARERS, EFFORTS } from "@/lib/model/statuses";
import { clausesFrom, withCheckOptions } from "../../input/checks";
import { bodyFrom } from "../../input/files";
import { workspace } from "../../input/workspace";
import { atLeast, integer, list, nullIfNone, repeated } from "../../options";
import { verb } from "../../program";
import type { Session } from "../../session";
import { dollars } from "../runs/budget";

const UNROUTED = ["unknown_assignee", "no_host", "lane_refused", "cannot_confine", "no_host_label", "host_gates"];

export function createVerb(program: Command, session: Session): void {
  withCheckOptions(verb(program, "create", "Create a card"))
    .argument("<title>")
    .option("--body <text>", "what is to be done")
    .option("--body-file <file>", "read the body from a file, or - for standard input")
    .option("--assignee <name>", "a lane or a person")
    .option("--parent <id>", "a card that must succeed first; repeatable", repeated)
    .option("--related <id>", "a card to link to without waiting for it; repeatable", repeated)
    .option("--workspace <kind>", "scratch, dir:PATH or worktree:REPO; with no path, the board's own", (text) =>
      workspace(session.io, text),
    )
    .option("--repo <name>", "work in a checkout of this repository, or none; the board's own unless given")
    .option("--branch <name>", "the worktree's branch; wt/ID unless given")
    .option("--host-label <label>", "run it only on a host with this label or name; repeatable", list)
    .option("--verifier", 'its hand-off must set metadata.gate to "pass" or "fail"; only a pass opens its children')
    .option("--reviews <id>", "make it a verifier of that card, which a failing verdict sends back")
    .option("--watcher <name>", "a person to tell when it is finished; repeatable", repeated)
    .option("--project <name>", "a label for the project")
    .option("--tenant <name>", "whom the work is for")
    .option("--priority <number>", "a larger one goes first", integer)
    .option("--triage", "hold the card until someone promotes it")
    .option("--reference", "a card to be read, which can never be claimed")
    .addOption(
      new Option("--initial-status <status>", "running means: not held").choices(["running", "blocked"] as const),
    )
    .option("--reason <text>", "why a card that starts blocked is held")
    .addOption(new Option("--clearer <who>", "who may release a card that starts blocked").choices(CLEARERS))
    .option("--review", "a reviewer must approve the result")
    .option("--no-review", "no reviewer need approve it, whatever the board's policy")
    .option("--goal", "keep working, turn after turn, until the checks say that it is done")
    .option("--goal-max-turns <count>", "20 unless given", atLeast(1))
    .option("--max-tokens <count>", "the budget of the card with its descendants", atLeast(1))
    .option("--max-usd <dollars>", "the same, in money", dollars)
    .option("--keep-processes", "after a success, leave what the worker started running")
    .option("--idempotency-key <key>", "if an unarchived card on the board has this key, return that card")
    .option("--max-runtime <duration>", "such as 300, 90s, 30m, 2h or 1d")
    .option("--max-retries <count>", "failures in a row that block the card; 1 means no retry", atLeast(1))
    .option("--created-by <label>", "a label kept beside the real author")
    .option("--skill <name>", "a skill for the worker; repeatable", repeated)
    .option("--model <model>", "the model for the worker")
    .option("--provider <provider>", "the model's provider")
    .addOption(new Option("--reasoning-effort <effort>", "how hard the model thinks").choices(EFFORTS))
    .action(async (title, options) => {
      const clauses = clausesFrom(options);
      const card = await session.call("cards.create", {
        board: session.board,
        title,
        body: await bodyFrom(session.io, options),
        assignee: nullIfNone(options.assignee),
        parents: options.parent,
        related: options.related,
        ...(options.repo === "none" ? { workspace_kind: "scratch" } : { repo: options.repo }),
        ...options.workspace,
        branch: options.branch,
        host_labels: options.hostLabel,
        verifier: options.verifier,
        reviews: options.reviews,
        watchers: options.watcher,
        project: options.project || undefined,
        tenant: options.tenant || undefined,
        priority: options.priority,
        triage: options.triage,
        reference: options.reference,
        initial_status: options.initialStatus,
        block_reason: options.reason,
        block_clearer: options.clearer,
        review: options.review,
        gates: options.gate,
        probes: options.probe,
        gate_timeout: options.gateTimeout,
        consequence: options.consequence,
        completion_contract: options.completionContract,
        goal_mode: options.goal,
        goal: (clauses || options.criterion) && { ...clauses, criteria: options.criterion },
        goal_max_turns: options.goalMaxTurns,
        max_tokens: options.maxTokens,
        max_usd: options.maxUsd,
        keep_processes: options.keepProcesses,
        idempotency_key: options.idempotencyKey || undefined,
        max_runtime_seconds: options.maxRuntime,
        max_retries: options.maxRetries,
        created_by: options.createdBy,
        skills: options.skill,
        model: options.model,
        provider: options.provider,
        reasoning_effort: options.reasoningEffort,
      });
      await session.report(card, () => `Created ${card.id}  (${card.status}, assignee=${card.assignee ?? "-"})`);
      session.warn(...card.warnings);
      if (session.options.json || card.status !== "ready" || card.assignee === null) return;
      const why = await session.call("cards.why", { id: card.id });
      if (UNROUTED.includes(why.code)) session.warn(`${why.reason}, so nothing will start it yet.`);
    });
}
