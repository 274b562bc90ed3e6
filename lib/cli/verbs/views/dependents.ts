import { plain } from "../../plain";
import { formatDependents } from "../../removal";

export const dependentsVerb = plain("dependents <kind> <name>", "dependents.list", formatDependents);
