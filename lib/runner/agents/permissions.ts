import type {
  RequestPermissionRequest,
  RequestPermissionResponse,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk/unstable";
import { TOOL_PREFIXES } from "@/lib/model/tool-names";
import type { DriverSetting } from "@/lib/runner/driver";
import { titleOf } from "./activity";
import { MCP_SERVER, type Preset } from "./preset";

export const CANCELLED: RequestPermissionResponse = { outcome: { outcome: "cancelled" } };

const BOARD_TOOL = new RegExp(
  String.raw`^(?:mcp(?:__?|\.))?${MCP_SERVER}(?:__?|[./])(?:${TOOL_PREFIXES.join("|")})[a-z_]+$`,
);

/** Whether this is how some agent would name one of the board's tools. */
function isBoardToolName(name: unknown): boolean {
  return typeof name === "string" && BOARD_TOOL.test(name);
}

/** An answer covers one action. An "always" would outlast the run, in the agent's own settings. */
export async function answerPermission(
  request: RequestPermissionRequest,
  preset: Preset,
  setting: DriverSetting,
): Promise<RequestPermissionResponse> {
  const { toolCall, options } = request;
  const allow = options.find(({ kind }) => kind === "allow_once");
  const reject = options.find(({ kind }) => kind === "reject_once");
  if (!allow) await setting.output.note(`Refused "${titleOf(toolCall)}": the agent offered no way to allow it once.`);
  const own = preset.isBoardTool ? preset.isBoardTool(request) : isBoardToolName(toolCall.name);
  const action = setting.output.redactor.value({ title: titleOf(toolCall), detail: detailOf(toolCall) });
  const chosen = allow && (own || (await setting.askPermission(action))) ? allow : reject;
  return chosen ? { outcome: { outcome: "selected", optionId: chosen.optionId } } : CANCELLED;
}

/** Shows the arguments as the tool will get them. The agent's description is used only if it sent no arguments. */
function detailOf({ rawInput, content, locations }: ToolCallUpdate): string {
  if (typeof rawInput === "string") return rawInput;
  if (Object.keys(rawInput ?? {}).length > 0) return JSON.stringify(rawInput, null, 2);
  const parts = (content ?? []).flatMap((part) => {
    if (part.type === "diff") return [`${part.path}\n--- before\n${part.oldText ?? ""}\n+++ after\n${part.newText}`];
    return part.type === "content" && part.content.type === "text" ? [part.content.text] : [];
  });
  return [...(locations ?? []).map(({ path }) => path), ...parts].join("\n");
}
