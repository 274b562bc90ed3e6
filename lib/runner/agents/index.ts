import { isAgentKind } from "@/lib/model/lanes";
import type { Driver, DriverSetting } from "@/lib/runner/driver";
import { AgentDriver } from "./agent-driver";
import { PRESETS } from "./presets";

export function createAgentDriver(setting: DriverSetting): Driver {
  const { kind } = setting.assignment.lane;
  if (!isAgentKind(kind)) throw new Error(`No agent preset serves a lane of kind "${kind}".`);
  return new AgentDriver(PRESETS[kind], setting);
}
