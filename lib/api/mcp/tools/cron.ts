import type { Input } from "@/lib/api/operations";
import { Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import type { Seen } from "@/lib/model/seen";
import type { FiringView, JobView } from "@/lib/model/views/jobs";
import { type Arguments, tidyArguments } from "../arguments";
import { compact } from "../present";
import { type Caller, type Tool, toolFor } from "../tool";

const OUTPUT_CHARACTERS = 16_000;
const WAITS = "It is not scheduled yet: it waits in the inbox until a person confirms it. You cannot confirm it.";
const PERSONS_FIELDS = ["confirm", "hash", "model", "provider", "command"];

interface Request {
  caller: Caller;
  job: string;
  given: Arguments;
  seen?: Seen;
}

// Whoever's token it holds, the caller is an agent, so nothing here confirms.
const ACTIONS = {
  async create({ caller, given }) {
    const input = { board: caller.board, ...fieldsOf(given), confirm: false } as Input<"jobs.create">;
    return standing(await caller.client.call("jobs.create", input));
  },
  async list({ caller, given }) {
    const jobs = await caller.client.call("jobs.list", { board: given.board as string | undefined });
    return { count: jobs.length, jobs: jobs.map(listed) };
  },
  async show({ caller, job }) {
    // The tool refuses some of the moves that its token could make over REST, so the list would mislead an agent.
    const { id, hash: _hash, moves: _moves, last, ...rest } = await caller.client.call("jobs.show", { job });
    return compact({ job_id: id, ...rest, last: last && fired(last) });
  },
  async update({ caller, job, seen, given: { board: _board, ...given } }) {
    return standing(await caller.client.call("jobs.update", { ...fieldsOf(given), job, seen, confirm: false }));
  },
  pause: async ({ caller, job, seen, given }) =>
    standing(await caller.client.call("jobs.pause", { job, seen, reason: given.reason as string | undefined })),
  resume: async ({ caller, job, seen }) =>
    standing(await caller.client.call("jobs.resume", { job, seen, confirm: false })),
  async run({ caller: { client }, job, seen, given }) {
    const { name, state } = await client.call("jobs.show", { job });
    if (state !== "scheduled") throw new Refusal("conflict", `"${name}" is ${state}, so an agent cannot run it.`);
    return fired(await client.call("jobs.run", { job, seen, context: given.context as string | undefined }));
  },
  remove: async ({ caller, job, seen }) => standing(await caller.client.call("jobs.remove", { job, seen })),
  output: async ({ caller, job, given }) =>
    fired(await caller.client.call("jobs.output", { job, firing_id: given.run as number | undefined })),
} satisfies Record<string, (request: Request) => Promise<object>>;

const NAMES = Object.keys(ACTIONS) as (keyof typeof ACTIONS)[];

const described = toolFor("cronjob_manage", "jobs.create", {
  description:
    "Manage scheduled jobs. A job makes a card, prompts a lane in a fresh conversation (so the prompt must stand " +
    "alone), or runs a script. After create, update or resume it does not fire until a person confirms it.",
  audience: [(self) => self.subject !== "job"],
  rename: { effort: "reasoning_effort" },
  omit: PERSONS_FIELDS,
  parameters: {
    action: { type: "string", enum: NAMES },
    job_id: { type: "string", description: "A job's id or name, for all but create and list" },
    no_agent: { type: "boolean", description: "Run only the script, with no model" },
    seen: {
      type: "object",
      description: "Fields of the job that you read, with their values then; refused if one has changed",
    },
    reason: { type: "string", description: "For pause" },
    context: { type: "string", description: "For run: what that one run should know" },
    run: { type: "integer", description: "For output; the last run if omitted" },
  },
});

export const CRON_TOOL: Tool = {
  ...described,
  inputSchema: () => ({ ...described.inputSchema(), required: ["action"] }),
  async call(caller, raw) {
    const { action: named, job_id: job = "", seen, ...given } = tidyArguments(raw, CRON_TOOL.inputSchema());
    const action = NAMES.find((name) => name === String(named).trim().toLowerCase());
    if (!action) throw new Refusal("invalid", `action must be one of ${NAMES.join(", ")}.`, { field: "action" });
    if (!job && action !== "create" && action !== "list") {
      throw new Refusal("invalid", `job_id is required to ${action} a job.`, { field: "job_id" });
    }
    return ACTIONS[action]({ caller, job: String(job), given, seen: seen as Seen | undefined });
  },
};

/** From Hermes' parameters to a job's fields. The operation validates them. */
function fieldsOf(given: Arguments): Arguments {
  const { confirm: _confirm, reason: _reason, context: _context, run: _run, ...rest } = given;
  const { reasoning_effort, no_agent, skill, deliver, failure_deliver, ...fields } = rest;
  const withheld = PERSONS_FIELDS.find((key) => key in fields);
  if (withheld) throw new Refusal("forbidden", `Only a person may set a job's ${withheld}.`, { field: withheld });
  return {
    ...(skill !== undefined && { skills: [skill] }),
    ...fields,
    ...(no_agent === true && { prompt: null, skills: [] }),
    effort: reasoning_effort ?? fields.effort,
    deliver: addresses(deliver),
    failure_deliver: addresses(failure_deliver),
  };
}

function addresses(given: unknown): unknown {
  if (!Array.isArray(given)) return given;
  const named = given.flatMap((item) => String(item).split(",")).map((to) => to.trim());
  return named.filter((to) => to !== "local").map((to) => (to === "origin" ? "inbox" : to));
}

function listed({ id, name, board, kind, state, plan, next_run_at, paused_reason, last }: JobView): object {
  const last_status = last && (last.outcome ?? last.state);
  return compact({
    job_id: id,
    name,
    board,
    kind,
    state,
    schedule: plan.when,
    next_run_at,
    paused_reason,
    last_status,
  });
}

function standing(job: JobView): object {
  return { ...listed(job), ...(job.state === "pending" && { plan: compact(job.plan), next: WAITS }) };
}

function fired(firing: FiringView): object {
  const { id, job_id, state, outcome, card_outcome, reason, output, task_id, due_at, deliveries } = firing;
  const shown =
    output && clip(output, OUTPUT_CHARACTERS, { mark: `… [Cut. \`muster cron output ${job_id} ${id}\` prints all.]` });
  return compact({ job_id, run: id, state, outcome, card_outcome, reason, output: shown, task_id, due_at, deliveries });
}
