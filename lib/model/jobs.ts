import { z } from "zod";
import { gateCommand } from "./checks";
import * as field from "./fields";
import { CATCH_UPS, OVERLAPS } from "./job-words";
import { CONSEQUENCES, EFFORTS } from "./statuses";

const DAY_SECONDS = 86_400;

export const jobRef = z.string().trim().min(1).max(200).describe("A job's id, or its whole name");

const cardTemplate = z.strictObject({
  title: field.title.describe("{date} and {time} become the due time, in the job's zone"),
  body: field.body.nullish(),
  assignee: field.name.nullish(),
  tenant: field.label.nullish(),
  repo: field.boardSlug.nullish().describe("The repository that it works in, in place of the board's"),
  priority: field.priority.optional(),
  triage: z.boolean().optional(),
  review: z.boolean().optional(),
  gates: z.array(gateCommand).max(20).optional(),
  consequence: z.enum(CONSEQUENCES).optional(),
  goal_mode: z.boolean().optional(),
});

export const cardChanges = cardTemplate
  .extend({
    title: cardTemplate.shape.title.optional(),
    priority: cardTemplate.shape.priority.nullable(),
    review: cardTemplate.shape.review.nullable(),
    consequence: cardTemplate.shape.consequence.nullable(),
  })
  .describe("Change these fields of the card, and leave its others. Null clears one");
export type CardChanges = z.output<typeof cardChanges>;

const addresses = z.array(z.string().trim().min(1).max(300)).max(20);

/**
 * The part of a job that a person confirms. A job has a card, or a prompt or skills, or a script or a command alone.
 */
export const jobSpec = z.strictObject({
  name: field.label,
  schedule: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .describe('Such as "in 2h", "every 30m", "weekdays at 9am" or "0 9 * * 1"'),
  timezone: z.string().trim().min(1).max(100).describe("Such as Europe/Berlin; the server's if omitted"),

  card: cardTemplate.nullable().describe("Make this card at each due time"),
  prompt: field.requiredNote.nullable().describe("Say this to the lane, in a fresh conversation"),
  lane: field.name.nullable().describe("Who answers the prompt; the board's default assignee if omitted"),
  skills: z.array(field.label).max(100),
  script: z
    .string()
    .trim()
    .min(1)
    .max(300)
    .nullable()
    .describe("A file in the scripts folder. Alone, its output is delivered; before a prompt, it is context"),
  command: gateCommand.nullable().describe("A shell line in place of a script. Only an admin may write one"),
  only_changes: z.boolean().describe("Stay silent while the script's output is what it was last time"),
  workdir: field.absolutePath.nullable().describe("The job's own scratch folder if omitted"),
  context_from: z.array(jobRef).max(20).describe('Jobs whose last output is context; "self" is this one'),

  model: field.label.nullable().describe("Omitted, the cron default applies, and then the lane's"),
  provider: field.label.nullable(),
  effort: z.enum(EFFORTS).nullable(),

  deliver: addresses.describe("Where output goes, such as inbox or slack:C0123. With none it is only kept"),
  failure_deliver: addresses.describe("Where failures go. With none, they go where output does"),

  overlap: z.enum(OVERLAPS).describe("When the last run, or its card, is not finished"),
  catch_up: z.enum(CATCH_UPS).describe("Which of the due times that passed while Muster was down are run"),
  window_seconds: field.duration.pipe(z.int().max(366 * DAY_SECONDS)).describe("How late a run may still start"),
  timeout_seconds: field.duration.pipe(z.int().max(7 * DAY_SECONDS)),
  max_failures: z.int().min(1).max(1000).describe("Failures in a row that pause the job"),
  repeat: z.int().min(1).nullable().describe("Stop after this many due times have run"),
});
export type JobSpec = z.output<typeof jobSpec>;

/** What is given to make a job: a schedule, something to do, and whatever differs from the defaults. */
export const newJob = jobSpec.partial().required({ schedule: true });
export type NewJob = z.output<typeof newJob>;

export const DEFAULT_JOB: Omit<JobSpec, "name" | "schedule" | "timezone" | "overlap"> = {
  card: null,
  prompt: null,
  lane: null,
  skills: [],
  script: null,
  command: null,
  only_changes: false,
  workdir: null,
  context_from: [],
  model: null,
  provider: null,
  effort: null,
  deliver: ["inbox"],
  failure_deliver: [],
  catch_up: "latest",
  window_seconds: 6 * 3600,
  timeout_seconds: 3600,
  max_failures: 3,
  repeat: null,
};
