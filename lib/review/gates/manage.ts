import { z } from "zod";
import { can } from "@/lib/model/access";
import { DEFAULT_GATE_SECONDS, gateCommand } from "@/lib/model/checks";
import { affected, consent } from "@/lib/model/dependents";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { given } from "@/lib/model/json";
import { gateJson } from "@/lib/model/json-columns";
import { type Context, read, requireConsent, type SeenGuard, write } from "@/lib/platform/context";
import type { Gate } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { renewCopies } from "./copies";

const gateView = z
  .object({
    name: z.string(),
    description: z.string(),
    command: z.string().nullable().describe("Shown only to orchestrators and admins"),
    timeout_seconds: z.int(),
    files: z.array(z.string()),
    probe: z.boolean(),
  })
  .meta({ id: "Gate" });

const gateInput = z.strictObject({
  name: field.name,
  description: z.string().trim().max(2000).optional().describe("What it proves; people pick a gate by this"),
  command: gateCommand.describe("A shell line that must exit 0"),
  timeout: field.duration.optional().describe("5 minutes unless set"),
  files: z.array(field.path).max(100).optional().describe("Paths or globs that review flags when a diff touches them"),
  probe: z
    .boolean()
    .optional()
    .describe("It checks what the worker left running: it runs in the workspace, and not at the landing"),
});

const gateGuard: SeenGuard<{ name: string }> = {
  look: async (ctx, { name }) => ({ subject: `The gate "${name}"`, facts: toGateView(ctx, await loadGate(ctx, name)) }),
};

export const listGates = read({
  summary: "List the named gates that a card can be given",
  route: "GET /gates",
  access: ["read"],
  input: z.strictObject({}),
  output: z.array(gateView),
  async run(ctx) {
    return (await ctx.db.gate.findMany({ orderBy: { name: "asc" } })).map((gate) => toGateView(ctx, gate));
  },
});

export const addGate = write({
  summary: "Add a named gate",
  route: "POST /gates",
  access: ["install"],
  input: gateInput,
  output: gateView,
  async run(ctx, { timeout = DEFAULT_GATE_SECONDS, files = [], ...named }) {
    if (await ctx.db.gate.findUnique({ where: { name: named.name } })) {
      throw new Refusal("conflict", `The gate "${named.name}" already exists.`, { field: "name" });
    }
    const gate = await ctx.db.gate.create({
      data: { ...named, timeoutSeconds: timeout, files: gateJson.files.write(files), createdAt: ctx.now },
    });
    await appendEvent(ctx, { kind: "gate_added", payload: { gate: gate.name } });
    return toGateView(ctx, gate);
  },
});

export const updateGate = write({
  summary: "Change a named gate, for every card that has it",
  route: "PATCH /gates/{name}",
  access: ["install"],
  guard: gateGuard,
  input: gateInput.partial({ command: true }),
  output: gateView,
  async run(ctx, { name, ...changes }) {
    await loadGate(ctx, name);
    const { description, command, timeout, files, probe } = changes;
    const gate = await ctx.db.gate.update({
      where: { name },
      data: { description, command, probe, timeoutSeconds: timeout, files: files && gateJson.files.write(files) },
    });
    await appendEvent(ctx, { kind: "gate_updated", payload: { gate: name, fields: Object.keys(given(changes)) } });
    return toGateView(ctx, gate);
  },
});

export const removeGate = write({
  summary: "Remove a named gate. Cards that have it keep their own copy",
  route: "DELETE /gates/{name}",
  access: ["install"],
  guard: gateGuard,
  input: z.strictObject({ name: field.name, ...consent }),
  output: gateView.extend(affected),
  async run(ctx, { name, ...sent }) {
    const gate = await loadGate(ctx, name);
    const dependents = await requireConsent(ctx, { kind: "gate", name }, sent);
    await renewCopies(ctx, gate);
    await ctx.db.gate.delete({ where: { name } });
    await appendEvent(ctx, { kind: "gate_removed", payload: { gate: name } });
    return { ...toGateView(ctx, gate), dependents };
  },
});

async function loadGate(ctx: Context, name: string): Promise<Gate> {
  const gate = await ctx.db.gate.findUnique({ where: { name } });
  if (!gate) throw new Refusal("not_found", `There is no gate "${name}".`, { field: "name" });
  return gate;
}

function toGateView({ actor }: Context, gate: Gate): z.output<typeof gateView> {
  return {
    name: gate.name,
    description: gate.description,
    command: can(actor, "route") ? gate.command : null,
    timeout_seconds: gate.timeoutSeconds,
    files: gateJson.files.read(gate),
    probe: gate.probe,
  };
}
