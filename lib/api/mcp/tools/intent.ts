import { compact } from "../present";
import { type Tool, toolFor } from "../tool";

const NEXT = {
  new: "Do it now, then call kanban_intent again with this key and the result.",
  done: "It has been done. Do not do it again; use this result.",
  unknown:
    "It was begun, and its outcome is unknown. Find out whether it took effect, do it only if it did not, and " +
    "then record the result. If you cannot find out, block the card and ask.",
};

export const INTENT_TOOL: Tool = toolFor("kanban_intent", "intents.begin", {
  description:
    "Call this before a side effect that must not happen twice, such as an email, a payment or a deploy, and " +
    "again afterwards with its result. The answer says whether an earlier attempt already did it.",
  omit: ["run_id"],
  parameters: { result: { type: "string", description: "Only afterwards: what came of it, such as a URL or an id" } },
  async send({ client }, { result, description, ...ref }) {
    if (result === undefined) return client.call("intents.begin", { ...ref, description });
    return { ...(await client.call("intents.finish", { ...ref, result: String(result) })), state: "done" as const };
  },
  present: ({ key, state, result, description }, input) =>
    input.result === undefined
      ? compact({ key, state, description, result, next: NEXT[state] })
      : { key, state: "recorded" },
});
