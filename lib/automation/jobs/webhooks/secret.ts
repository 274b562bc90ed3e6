import { randomBytes } from "node:crypto";
import { z } from "zod";
import { jobGuard, loadLiveJob, noteOnJob } from "@/lib/automation/jobs";
import { jobRef } from "@/lib/model/jobs";
import { forbid, write } from "@/lib/platform/context";
import { publicUrlOf } from "@/lib/platform/system/server-record";

export const setJobWebhook = write({
  summary: "Make, replace or remove the secret with which a signed request fires a job",
  route: "PUT /jobs/{job}/webhook",
  access: ["route"],
  guard: jobGuard,
  secret: true,
  input: z.strictObject({
    job: jobRef,
    enabled: z.boolean().describe("True makes a new secret, and ends the old one"),
  }),
  output: z.object({ url: z.string(), secret: z.string().nullable().describe("Shown only here") }),
  async run(ctx, { job: ref, enabled }) {
    // The secret would outlive the run, and let its holder start the job at will.
    if (ctx.actor.kind === "run") throw forbid("Only a person may change a job's webhook.");
    const job = await loadLiveJob(ctx, ref);
    const secret = enabled ? `whsec_${randomBytes(32).toString("base64")}` : null;
    if (secret !== job.webhookSecret) {
      await ctx.db.job.update({ where: { id: job.id }, data: { webhookSecret: secret } });
      await noteOnJob(ctx, job, { kind: "job_changed", fields: ["webhook"] });
    }
    return { url: new URL(`/api/hooks/jobs/${job.id}`, publicUrlOf(ctx.app.home)).href, secret };
  },
});
