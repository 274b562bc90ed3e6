import type { AgentKind } from "@/lib/model/lanes";
import type { Preset } from "@/lib/runner/agents/preset";
import { acp } from "./acp";
import { hermes } from "./hermes";
import { opencode } from "./opencode";

export const PRESETS: Partial<Record<AgentKind, Preset>> = { acp, hermes, opencode };
