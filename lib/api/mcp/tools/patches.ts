import { type Tool, toolFor } from "../tool";

const propose = toolFor("kanban_propose", "patches.propose", {
  description:
    "Propose a change to a skill, a memory or a config file, as the whole new text or as a unified diff. Read the " +
    "target with kanban_target first. Nothing is written until a person approves it, and a second proposal to the " +
    "same target replaces your first. Propose before you hand off your card.",
  present: ({ id, target, reach, diff }) => ({ patch: id, target, reach, diff, next: "It waits for a person. Go on." }),
});

const readTarget = toolFor("kanban_target", "patches.readTarget", {
  description: "Read the current text of a skill, a memory or a config file, in order to propose a change to it.",
});

export const PATCH_TOOLS: Tool[] = [
  propose,
  readTarget,
  toolFor("kanban_targets", "patches.targets"),
  toolFor("kanban_skill", "skills.load", {
    description: "Read a skill, in order to follow it.",
    omit: ["version"],
    audience: [(self) => self.kind === "run"],
  }),
];
