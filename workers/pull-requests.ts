import type { App } from "@/lib/api/operations";
import { duePullRequests, tendPullRequest } from "@/lib/review/pull-requests";
import type { MakeTick } from "./worker-loop";

const REPOSITORIES_AT_ONCE = 4;

/** Opens and follows pull requests, one at a time for each repository, so that a slow forge holds up only its own. */
export const pullRequests: MakeTick = (app, { tasks }) => ({
  name: "pull requests",
  gatherMs: 100,
  async run() {
    const { due, nextAt } = await duePullRequests(app);
    for (const { cardId, repoName } of due) {
      const name = `a pull request of ${repoName}`;
      if (tasks.size < REPOSITORIES_AT_ONCE && !tasks.names().has(name))
        tasks.start(name, (signal) => tendPullRequest(app, cardId, signal));
    }
    return { nextAt };
  },
});

/** For a single pass, which leaves no loop running. */
export async function tendDuePullRequests(app: App): Promise<void> {
  for (const { cardId } of (await duePullRequests(app)).due) await tendPullRequest(app, cardId);
}
