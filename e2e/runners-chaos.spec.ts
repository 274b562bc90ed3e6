import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Home } from "@/lib/platform/system/home";
import { identify } from "@/lib/platform/system/processes";
import { brokenInvariants } from "@/lib/testing/invariants";
import { expect } from "./support";
import { dumpDatabase } from "./support/database";
import { isAlive, killHard, webProcess } from "./support/processes";
import { test } from "./support/runners";

const CHAINS = 50;
const LANES = ["lab-only", "anywhere", "laptop-only", "anywhere"];
const CARDS = CHAINS * LANES.length;
const PATIENCE = { timeout: 600_000, intervals: [250] };

/** Signs the card's trail before and after its work, so two workers at once would leave their marks interleaved. */
const SIGN = 'echo $MUSTER_RUN_ID >> "$SHARED/trails/$MUSTER_CARD"';
const WORK = `${SIGN}; echo $MUSTER_CARD > result.txt; sleep 0.2; ${SIGN}`;
const REPORT = `${WORK}; muster complete --summary "Did $MUSTER_CARD" --artifact result.txt`;

test("through a bad network and kill -9 of every process, 200 cards each end with one accepted result", async ({
  muster,
  addHost,
}) => {
  test.setTimeout(1_200_000);
  const trails = muster.makeFolder("trails");
  const hosts = [await addHost("lab", "--lease", "10"), await addHost("laptop", "--lease", "10")];
  const [lab, laptop] = hosts;
  let seed = 1;
  const draw = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % 100;
  };
  const fates = { drop: 0, refuse: 0, hang: 0, delay: 0 };
  const weather = () => {
    const roll = draw();
    const fate = roll < 4 ? "drop" : roll < 7 ? "refuse" : roll < 8 ? "hang" : roll < 14 ? "delay" : "pass";
    if (fate !== "pass") fates[fate]++;
    return fate === "delay" ? draw() * 5 : fate;
  };
  for (const host of hosts) {
    await host.lane(`${host.name}-only`, REPORT, "--slots", "3");
    await host.lane("anywhere", `${WORK}; echo "Did $MUSTER_CARD"`, "--finish-on-exit", "--slots", "3");
    await host.start();
    host.proxy.fate = weather;
  }
  const reviewer = await muster.addPerson("reviewer", "reviewer");
  for (let chain = 0; chain < CHAINS; chain++) {
    let parents: string[] = [];
    for (const [step, assignee] of LANES.entries()) {
      const card = { assignee, parents, gates: ["grep -q $MUSTER_CARD result.txt"], review: step === 2 };
      parents = [(await muster.addCard(card)).id];
    }
  }

  /** Approves what waits, and counts what is done. It reads past the server, which may be down. */
  async function done() {
    const cards = dumpDatabase(muster).Card;
    expect(cards.filter(({ status }) => status === "blocked")).toEqual([]);
    for (const { id } of cards.filter(({ status }) => status === "review")) {
      await muster.call("cards.approve", { id }, reviewer.token).catch(() => {});
    }
    return cards.filter(({ status }) => status === "done").length;
  }
  const isLost = ({ name }) => dumpDatabase(muster).Host.find((host) => host.name === name).lostAt !== null;
  const until = (check) => expect.poll(check, PATIENCE).toBe(true);
  async function restart(host) {
    await host.stop("SIGKILL");
    await host.start(["runner"]);
  }
  async function cutUntilLost(host, how, meanwhile = async () => {}) {
    host.proxy.cut(how);
    await until(() => isLost(host));
    await meanwhile();
    host.proxy.fate = weather;
  }

  const blows = [
    () => restart(lab),
    () => killHard(webProcess(muster)),
    () => cutUntilLost(laptop, "refuse"),
    () =>
      killHard(
        dumpDatabase(muster)
          .Runner.filter((runner) => runner.host === "local")
          .filter(isAlive)[0],
      ),
    () => restart(laptop),
    () => cutUntilLost(lab, "swallow", () => lab.stop("SIGKILL")).then(() => lab.start(["runner"])),
    () => killHard(lab.processes().watchdog),
    async () => {
      await killHard(laptop.processes().watchdog);
      await restart(laptop);
    },
    async () => {
      await killHard(identify(muster.server.pid));
      await muster.stop();
      await muster.start();
    },
  ];
  for (const [index, blow] of blows.entries()) {
    await until(async () => (await done()) >= 5 + index * 17);
    await blow();
    expect(await done(), "the blow came while there was still work").toBeLessThan(CARDS);
  }
  await expect.poll(done, PATIENCE).toBe(CARDS);
  await until(() => dumpDatabase(muster).Run.every((run) => run.releasedAt !== null));

  const { Card, Handoff, Run, Event } = dumpDatabase(muster);
  const accepted = Handoff.filter((handoff) => handoff.accepted);
  expect(accepted.map(({ cardId, summary }) => [cardId, summary]).sort()).toEqual(
    Card.map(({ id }) => [id, `Did ${id}`]).sort(),
  );
  for (const { id } of Card) {
    const marks = readFileSync(join(trails, id), "utf8").trim().split("\n").map(Number);
    expect(marks, `${id} had one worker at a time`).toEqual(marks.toSorted((a, b) => a - b));
  }
  const outcomes = new Set(Run.map((run) => run.outcome));
  expect([...outcomes].sort()).toEqual(["completed", "interrupted", "review_requested"]);
  expect(brokenInvariants(new Home(muster.home))).toEqual([]);
  expect(Math.min(...Object.values(fates))).toBeGreaterThan(0);
  const late = Event.filter(({ kind }) => kind === "late_result").length;
  test.info().annotations.push({ type: "seen", description: JSON.stringify({ ...fates, runs: Run.length, late }) });
});
