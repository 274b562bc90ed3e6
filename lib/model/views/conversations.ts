import { z } from "zod";
import { checkView, gateSpec, goalContract } from "../checks";
import { MESSAGE_KINDS } from "../conversations";

const text = z.string().nullable();
const time = z.int().nullable();

const standing = {
  id: z.int().optional().describe("Of the message that set it"),
  reason: text.describe("Why it is paused, held or done"),
  reply_to: text.describe("Where it was set, and so where it answers besides the transcript"),
};

const goalState = z.object({
  ...standing,
  status: z.enum(["active", "paused", "done"]),
  title: z.string(),
  contract: goalContract,
  gates: z.array(gateSpec),
  turns: z.int(),
  max_turns: z.int(),
  max_turns_given: z.boolean().describe("False if that is the default"),
  waits: z.int(),
  wait: z.object({ until: z.int(), pid: z.int().nullable(), birth: text, reason: z.string() }).nullable(),
  idle_rounds: z.int().describe("Turns in a row that brought no new evidence"),
  evidence_seen: text,
});
export type GoalState = z.output<typeof goalState>;

const heartbeatState = z.object({
  ...standing,
  status: z.enum(["active", "paused"]),
  prompt: z.string(),
  seconds: z.int(),
  watch: z.boolean().describe("Call the model only if the board has changed"),
  cursor: z.int(),
  next_at: time,
  ticks: z.int(),
  skipped: z.int().describe("Ticks at which nothing had changed"),
});
export type HeartbeatState = z.output<typeof heartbeatState>;

const loopState = z.object({
  ...standing,
  status: z.enum(["active", "paused", "done"]),
  prompt: z.string(),
  self_paced: z.boolean(),
  seconds: z.int().describe("The interval, or the present pace"),
  times: z.int().nullable(),
  until: text,
  next_at: time.describe("Null while a tick is under way"),
  ticks: z.int(),
  digest: text,
  tick_id: z.int().nullable().describe("The message of the tick that is under way"),
  unjudged: text.describe("A reply that the judge has yet to hold against `until`"),
  judge_errors: z.int().optional().describe("The ticks in a row on which the judge gave no verdict"),
});
export type LoopState = z.output<typeof loopState>;

const HELD = "Held: it would be active, but its lane or its board is paused or gone";

const goalView = goalState.extend({ status: z.enum(["active", "held", "paused", "done"]).describe(HELD) });
const heartbeatView = heartbeatState.extend({ status: z.enum(["active", "held", "paused"]).describe(HELD) });
const loopView = loopState.extend({ status: z.enum(["active", "held", "paused", "done"]).describe(HELD) });
export type GoalView = z.output<typeof goalView>;
export type HeartbeatView = z.output<typeof heartbeatView>;
export type LoopView = z.output<typeof loopView>;

export const messageView = z
  .object({
    id: z.int(),
    kind: z.enum(MESSAGE_KINDS),
    author: z.string(),
    text: z.string(),
    waiting: z.boolean().describe("It has not been taken up yet"),
    quiet: z.boolean().describe("A reply that had nothing to say"),
    answers: z.int().nullable().describe("The id of the message that it answers"),
    checks: z.array(checkView),
    run_id: z.int().nullable(),
    created_at: z.int(),
  })
  .meta({ id: "Message" });
export type MessageView = z.output<typeof messageView>;

export const conversationView = z
  .object({
    id: z.string(),
    board: z.string(),
    lane: z.string(),
    title: z.string(),
    owner: z.string(),
    mine: z.boolean().describe("The caller may speak in it"),
    workdir: text,
    model: text,
    archived: z.boolean(),
    state: z.enum(["idle", "queued", "working", "checking", "judging", "waiting"]),
    note: text.describe("Why it is queued or waiting"),
    run_id: z.int().nullable(),
    turn_id: z.int().nullable().describe("The message that is being answered, or else is next"),
    question: z
      .object({ id: z.int(), text: z.string() })
      .nullable()
      .optional()
      .describe("The end of the agent's last question, until its owner speaks. Only conversations.show gives it"),
    log_offset: z.int().nullable().describe("Where the turn that is under way starts in the run's log"),
    goal: goalView.nullable(),
    heartbeat: heartbeatView.nullable(),
    loop: loopView.nullable(),
    created_at: z.int(),
    updated_at: z.int(),
  })
  .meta({ id: "Conversation" });
export type ConversationView = z.output<typeof conversationView>;
