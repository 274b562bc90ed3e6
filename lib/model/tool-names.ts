/** Every tool of the board starts with one of these. An agent needs no permission for them, whatever its toolsets. */
export const TOOL_PREFIXES = ["kanban_", "cronjob_", "blueprint_"];
