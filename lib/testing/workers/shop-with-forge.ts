import type { Input } from "@/lib/api/operations";
import { tendPullRequest } from "@/lib/review/pull-requests";
import { createFleet } from "./fleet";
import { createShop } from "./shop";

/** For a worker's script: keeps what it was told in $SHARED/told, and counts its runs in $ROUND. */
const PRELUDE = `cat > "$SHARED/told"; echo >> "$SHARED/$MUSTER_CARD"; ROUND=$(grep -c '' "$SHARED/$MUSTER_CARD")
$(grep -o 'git merge [0-9a-f]\\{40\\}' "$SHARED/told" | head -1) > /dev/null || true`;

/**
 * A shop whose repository "widgets" lands through pull requests. No loop follows those, so a test decides when Muster
 * looks at the forge.
 */
export async function createShopWithForge(
  env: Record<string, string>,
  remote: string,
  settings: Partial<Input<"repos.add">> = {},
) {
  const shop = await createShop({ "a.txt": "first\n" }, createFleet(env));
  const { app, repo, owner, reviewer } = shop;
  repo.git("remote", "add", "origin", remote);
  repo.git("push", "origin", "main");
  await shop.dispatch();
  await owner.call("repos.add", { name: "widgets", location: repo.path, land: "pull-request", ...settings });

  const landing = async (id: string) => (await owner.call("cards.landings", { id }))[0];
  const look = (id: string) => tendPullRequest(app, id);
  const pushed = (id: string) => shop.until(async () => (await landing(id))?.status === "pushed");
  /** Approves a card once it is in review, and waits until its branch is pushed. */
  async function approve(id: string) {
    const { handoffs } = await shop.settled(id);
    await reviewer.call("cards.approve", { id, hash: handoffs.findLast(({ accepted }) => accepted)?.hash });
    await pushed(id);
  }
  async function publish(id: string) {
    await approve(id);
    await look(id);
    return id;
  }
  /** The worker merges what it is asked to, runs the script, and hands off with the summary "Round N". */
  const start = (script: string, more = {}) =>
    shop.start(`${PRELUDE}\n${script}\ngit add --all; muster complete --summary "Round $ROUND"`, more);

  return {
    ...shop,
    ...{ landing, look, pushed, approve, publish, start },
    open: async (script: string, more = {}) => publish(await start(script, more)),
    /** Commits on a branch of the remote, as a person would. */
    push(branch: string, files: Record<string, string>) {
      repo.git("fetch", "origin", branch);
      repo.git("switch", "--detach", "FETCH_HEAD");
      const commit = repo.commit(files);
      repo.git("push", "origin", `HEAD:refs/heads/${branch}`);
      repo.git("switch", "main");
      return commit;
    },
    /** The files that reverting a landed card would change. */
    async reverted(id: string) {
      const { handoffs } = await shop.settled((await reviewer.call("cards.revert", { id })).id);
      return handoffs.at(-1)?.changes?.files.map(({ path }) => path);
    },
    comments: async (id: string) => (await shop.show(id)).comments.map(({ body }) => body).join("\n"),
    inbox: () => app.database.read((db) => db.direct.all("Attention", { resolvedAt: null, kind: ["alert", "notice"] })),
  };
}
