import { z } from "zod";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { parseZone } from "@/lib/model/schedules";
import { read, readSetting, type SeenGuard, write, writeSetting } from "@/lib/platform/context";
import { appendEvent } from "@/lib/platform/events";

const defaults = z.strictObject({
  model: field.label.nullable().describe("For a job that pins none. Null leaves it to the lane"),
  provider: field.label.nullable(),
  timezone: field.label.nullable().describe("For new jobs, such as Europe/Berlin"),
});

const defaultsGuard: SeenGuard<unknown> = {
  look: async (ctx) => ({ subject: "The set of defaults", facts: await readSetting(ctx, "job_defaults") }),
};

export const showJobDefaults = read({
  summary: "Show the defaults for jobs",
  route: "GET /job-defaults",
  access: ["read"],
  input: z.strictObject({}),
  output: defaults,
  run: (ctx) => readSetting(ctx, "job_defaults"),
});

export const setJobDefaults = write({
  summary: "Change the defaults for jobs",
  route: "PATCH /job-defaults",
  access: ["install"],
  guard: defaultsGuard,
  input: defaults.partial(),
  output: defaults,
  async run(ctx, changes) {
    const before = await readSetting(ctx, "job_defaults");
    const changed = { ...before, ...(changes.model === null && { provider: null }), ...given(changes) };
    if (changes.timezone) changed.timezone = parseZone(changes.timezone);
    if (changed.provider && !changed.model)
      throw new Refusal("invalid", "A provider needs a model.", { field: "provider" });
    await writeSetting(ctx, "job_defaults", changed);
    await appendEvent(ctx, { kind: "job_defaults_changed", payload: changed });
    return changed;
  },
});
