import type { Tool } from "../tool";
import { REVIEW_TOOLS, WORK_TOOLS } from "./work";

export const TOOLS: Tool[] = [...WORK_TOOLS, ...REVIEW_TOOLS];
