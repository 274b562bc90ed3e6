import { z } from "zod";
import { RUN_STATES } from "../running";
import { spendView } from "./budget";

const text = z.string().nullable();

export const runningView = z
  .object({
    run_id: z.int(),
    subject: z.enum(["card", "job", "conversation", "landing"]),
    board: z.string(),
    title: text.describe("Null for a hidden card"),
    task_id: text.describe("The card that it works on, or whose work it lands"),
    job_id: text,
    conversation_id: text,
    by: text.describe("The lane, person or program at work. Null for a job's script and a landing"),
    host: text.describe("Null for a claim, which no runner supervises"),
    state: z.enum(RUN_STATES),
    activity: text.describe("What it last said, or what it waits for"),
    started_at: z.int(),
    last_sign_at: z.int().describe("Its last output or heartbeat, or else its start"),
    spend: spendView.describe("What its worker has reported so far"),
  })
  .meta({ id: "Running" });
export type RunningView = z.output<typeof runningView>;
