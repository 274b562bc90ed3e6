import type { FoundAgentView } from "./views/lane-setup";

export const NO_CONFIG_CHANGE =
  "Nothing in the agent's own config changes: it is given the board's tools for each session.";

/** Describes in one line the lane that adding a discovered agent would make. */
export function previewLane({ name, kind, profile, program, pass_env, env = {} }: FoundAgentView["lane"]): string {
  const parts = [
    `kind ${kind}`,
    profile && `profile ${profile}`,
    program && `program ${program}`,
    pass_env?.length && `passes on ${pass_env.join(", ")}`,
    ...Object.entries(env).map(([variable, value]) => `${variable}=${value}`),
  ];
  return `Lane ${name}: ${parts.filter(Boolean).join(", ")}`;
}
