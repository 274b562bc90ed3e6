import type { Preset } from "@/lib/runner/agents/preset";

/** Any agent that speaks ACP, started by the lane's shell line. */
export const acp: Preset = {
  name: "The agent",
  install: "Check the lane's --command, and that its program is on the lane's PATH.",

  launch: ({ assignment }) => ({ program: "/bin/sh", args: ["-c", assignment.lane.config.command ?? ""] }),
};
