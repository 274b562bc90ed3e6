import type { SelfView } from "@/lib/model/views/people";
import { overseers, type Tool, toolFor } from "../tool";

const onSeveralBoards = ({ boards }: SelfView): boolean => boards === null || boards.length > 1;

export const PORT_TOOL: Tool = toolFor("kanban_port", "cards.port", {
  audience: [overseers, onSeveralBoards],
  rename: { ids: "task_ids" },
});
