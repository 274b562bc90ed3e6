import { sayVariables, variableStates } from "@/lib/model/variables";
import type { SeenGuard } from "@/lib/platform/context";
import { loadBoard, toBoardView } from "./store";

/** The keys of the policy are facts of their own as well, so that a change to one is told by its name. */
export const boardGuard: SeenGuard<{ board: string }> = {
  async look(ctx, { board }) {
    const view = await toBoardView(ctx, await loadBoard(ctx, board));
    return { subject: `The board "${board}"`, facts: { ...view, ...view.policy, variables: variableStates(view) } };
  },
  says: { archived: ({ now }) => `it has been ${now ? "archived" : "restored"}`, variables: sayVariables },
};
