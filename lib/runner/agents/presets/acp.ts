import { SetupError } from "@/lib/runner/agents/failures";
import type { Preset } from "@/lib/runner/agents/preset";

/** Any agent that speaks ACP, started by the lane's shell line. */
export const acp: Preset = {
  name: "The agent",
  install: "Check the lane's --command, and that its program is on the lane's PATH.",

  launch({ assignment }) {
    const { command, toolsets } = assignment.lane.config;
    if (!command) throw new SetupError("An acp lane needs a --command that starts its agent.");
    if (toolsets !== null) {
      throw new SetupError(
        "ACP has no way to limit an agent's tools. Clear this lane's toolsets, and limit them in the agent's own settings.",
      );
    }
    return { program: "/bin/sh", args: ["-c", command] };
  },
};
