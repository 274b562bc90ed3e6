import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Git } from "@/lib/platform/workspaces";
import { createHosts } from "@/lib/testing/workers/remote";
import { createShop, inTurns } from "@/lib/testing/workers/shop";

const KEY = "sk-live-0123456789";
const ENV = { API_KEY: KEY, POSTGRES_PASSWORD: "postgres", TOKENIZER: "sentencepiece" };
const COMMIT = "git add --all; git commit -q -m";
const AS_TOLD = `$(grep -o 'git reset [0-9a-f]*~' "$SHARED/told-2" | tail -1)`;

async function openShop(files?: Record<string, string>) {
  const shop = await createShop(files);
  await shop.owner.call("boards.update", { board: "default", env: ENV });
  await shop.dispatch();
  return shop;
}

const storesIn = (folder: string) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(".git") ? join(folder, name) : []));

const everythingIn = (path: string) =>
  new Git(path, { env: { PATH: process.env.PATH } }).run("cat-file", "--batch-all-objects", "--batch");

test.each([
  ["a file", 'echo "key=$API_KEY" > app.env', "API_KEY, in app.env", "echo app.env >> .git/info/exclude"],
  [
    "a binary file that a later commit removes, and a commit's message",
    `printf 'a\\0%s' "$API_KEY" > a.bin; ${COMMIT} Add; git rm -q a.bin; ${COMMIT} "Remove $MUSTER_TOKEN"`,
    /API_KEY, in a\.bin; a Muster token, in the message of commit/,
    AS_TOLD,
  ],
  [
    "an LFS file",
    `git lfs install --local --skip-repo; git lfs track '*.big'; (seq 50000; echo $API_KEY) > a.big; ${COMMIT} Add`,
    "API_KEY, in a.big",
    `${AS_TOLD}; rm a.big .gitattributes`,
  ],
])("a secret in %s fails the hand-off and goes nowhere, and the worker can mend it", async (_, leak, told, mend) => {
  const { work, repo, app, read, land, diffOf } = await openShop();

  const shown = await work(inTurns(`echo postgres > work.txt; ${leak}`, mend));

  expect(read("told-2")).toMatch(told);
  expect(shown.changes.files.map(({ path }) => path)).toEqual(["work.txt"]);
  expect(await diffOf(shown.changes)).toContain("+postgres");
  await land(shown.id);
  const stores = storesIn(app.home.stores);
  const kept = [
    JSON.stringify(shown),
    read("told-2"),
    ...(await Promise.all([repo.path, ...stores].map(everythingIn))),
  ];
  expect(kept.join()).not.toMatch(/sk-live|mst_/);
});

test("a commit with a secret is not copied when a run begins after a crash, nor from a side branch", async () => {
  const { work, app, read } = await openShop();

  await work(
    inTurns(
      `echo $API_KEY > a.txt; ${COMMIT} Add; exit 1`,
      "echo Done",
      "git branch spare; git reset HEAD~; echo safe > a.txt",
      "git branch -D spare",
    ),
  );

  expect(read("told-3")).toContain("API_KEY, in a.txt");
  expect(read("told-4")).toContain("git branch -D spare");
  const [store = ""] = storesIn(app.home.stores);
  expect(await everythingIn(store)).not.toContain(KEY);
});

test("another lane's secret fails a hand-off too, unless the lane is given that value as no secret", async () => {
  const { work, owner, read } = await openShop();
  const env = { DEPLOY_KEY: "dk-0123456789", IMAGE_KEY: "linux-0123456789" };
  await owner.call("lanes.add", { name: "earlier", command: "true", env });
  await owner.call("boards.update", { board: "default", env: { IMAGE: env.IMAGE_KEY } });

  const { changes } = await work(inTurns(`echo ${env.DEPLOY_KEY} > left.env; echo $IMAGE > image`, "rm left.env"));

  expect(read("told-2")).toContain("Your work holds a secret: the value of DEPLOY_KEY, in left.env. Take");
  expect(changes.files.map(({ path }) => path)).toEqual(["image"]);
});

test("a commit that holds an erased text does not land, also not behind a later commit", async () => {
  const { work, person, owner, reviewer, settled, land, repo, read } = await openShop();
  const [ada, text] = [await person("ada", "admin"), "born 1970-02-03"];
  const asTold = `$(grep -o 'git reset --soft [0-9a-f]*' "$SHARED/told-3" | tail -1)`;
  const { id } = await work(inTurns(`echo Mina, ${text} > people.txt`, "echo Mina > people.txt", asTold));
  await reviewer.call("cards.approve", { id, merge: false });

  expect((await ada.call("erase.run", { text })).effects.join()).toContain(`of ${id} can no longer land`);
  await expect(reviewer.call("cards.land", { id })).rejects.toThrow("holds something that an admin has erased");

  await owner.call("cards.reopen", { id, reason: "Leave out the date" });
  await settled(id);
  expect(read("told-3")).toContain("holds something that an admin has erased");
  await land(id);
  const history = await new Git(repo.path, { env: { PATH: process.env.PATH } }).run("log", "--patch", "main");
  expect(history).toContain("+Mina");
  expect(history).not.toContain(text);
});

test("a secret that the repository held already fails nothing, and the diff is the one that lands", async () => {
  const { work, diffOf } = await openShop({ "app.ini": `key=${KEY}\n` });

  const { changes, runs } = await work("echo POSTGRES_PASSWORD=postgres >> app.ini");

  expect(runs).toMatchObject([{ turns: 1 }]);
  expect(await diffOf(changes)).toContain(` key=${KEY}\n+POSTGRES_PASSWORD=postgres\n`);
});

test("on another host, no byte of a secret in an artifact or an attachment is sent, and other files arrive by name", async () => {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  const handOff = "muster complete --summary Done --artifact sentencepiece.model";
  const leak =
    '(seq 100000; echo "$DOOR") > sentencepiece.model; muster attach $MUSTER_CARD sentencepiece.model 2> "$SHARED/said"';
  const command = inTurns(
    `${leak}; ${handOff}`,
    `echo gate-0123456789; echo postgres > sentencepiece.model; ${handOff}`,
  );
  lab.lane("work", command, { env: { ...ENV, DOOR: "door-0123456789" }, secret_env: { DOOR: true } });
  lab.lane("other", "true", { env: { GATE_KEY: "gate-0123456789" } });
  let sent = "";
  lab.proxy.onBytes = (bytes) => {
    sent += bytes;
  };
  lab.start();

  const { id } = await fleet.card({ assignee: "work" });

  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", turns: 2 }]);
  expect(fleet.read("said")).toContain("The file holds the value of DOOR");
  expect(fleet.read("told-2")).toMatch(/sentencepiece\.model .*holds the value of DOOR/);
  expect(await fleet.owner.call("attachments.list", { id })).toMatchObject([
    { filename: "sentencepiece.model", size: 9 },
  ]);
  expect(sent).not.toMatch(/door-0|gate-0/);
});
