import { describeSource } from "@/lib/model/manifest";
import type { ManifestView } from "@/lib/model/views/manifest";
import { overseers, type Tool, toolFor } from "../tool";

export const MANIFEST_TOOLS: Tool[] = [
  toolFor("kanban_loops", "manifest.list", { audience: [overseers] }),
  toolFor("kanban_manifest", "manifest.show", {
    description:
      "Show the goal, trigger, maker, checker, record, breaker and hand-off of a card, job or conversation, " +
      "with where each value was set and what is flagged.",
    audience: [overseers],
    parameters: { task_id: { type: "string", description: "The id of a card, a job or a conversation" } },
    present: (manifests) => ({ manifests: manifests.map(inLines) }),
  }),
];

function inLines({ fields, ...heading }: ManifestView): object {
  const lines = Object.entries(fields).map(([field, entries]) => [
    field,
    entries.map(({ label, value, source }) => `${label}: ${value} (${describeSource(source)})`),
  ]);
  return { ...heading, ...Object.fromEntries(lines) };
}
