import { overseers, type Tool, toolFor } from "../tool";

export const BLUEPRINT_TOOLS: Tool[] = [
  toolFor("blueprint_list", "blueprints.list", {
    description:
      "List the blueprints, which are templates for scheduled jobs. Give a name to see the slots of those like it.",
    audience: [overseers],
    parameters: { name: { type: "string", description: "A key, its start, or a word" } },
    async send({ client }, { name }) {
      if (name === undefined) return client.call("blueprints.list", {});
      return { blueprints: (await client.call("blueprints.find", { name: String(name) })).matches, problems: [] };
    },
    present: ({ blueprints }, { name }) => ({
      blueprints: name === undefined ? blueprints.map(({ key, description }) => ({ key, description })) : blueprints,
    }),
  }),
  toolFor("blueprint_request", "blueprints.use", {
    description:
      "Ask for a scheduled job from a blueprint. It waits in the inbox, and runs only once a person confirms it.",
    audience: [overseers],
    omit: ["confirm", "hash"],
    send({ client }, { values, ...input }) {
      // Models send a number as a number.
      const entries = Object.entries(values ?? {}).map(([slot, value]) => [slot, String(value ?? "")]);
      return client.call("blueprints.use", { ...input, values: Object.fromEntries(entries), confirm: false });
    },
    present: ({ id, name, state, plan }) => ({
      job_id: id,
      name,
      state,
      plan,
      next: "Nothing is scheduled until a person confirms it. Say so, and do not ask again.",
    }),
  }),
];
