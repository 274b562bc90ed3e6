import type { AgentKind } from "@/lib/model/lanes";
import type { Preset } from "@/lib/runner/agents/preset";
import { acp } from "./acp";
import { claude } from "./claude";
import { codex } from "./codex";
import { hermes } from "./hermes";
import { opencode } from "./opencode";

export const PRESETS: Record<AgentKind, Preset> = { acp, claude, codex, hermes, opencode };
