import type { FoundAgentView } from "@/lib/model/views/lane-setup";

export function found(facts: Pick<FoundAgentView, "lane" | "path"> & Partial<FoundAgentView>): FoundAgentView {
  return { version: null, model: null, added_as: null, problem: null, install: null, warnings: [], ...facts };
}
