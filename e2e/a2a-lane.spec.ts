import { expect, Install, test } from "./support";

const COUNTER = `card=$(cat)
case "$card" in
  *"Shelf B"*) echo "bolts,7" > count.csv; muster complete --summary "Seven bolts" --artifact count.csv ;;
  *probe-*) muster complete --summary "$(echo "$card" | grep -o "probe-[0-9a-f]*")" ;;
  *) until test -e "$HOME/go"; do sleep 0.1; done; muster block --kind needs_input "$MUSTER_CARD" "Which shelf?" ;;
esac`;

let peer: Install;
test.beforeEach(async () => {
  peer = await new Install().start();
});
test.afterEach(() => peer.dispose());

test("a lane added in Settings gives a card to another Muster, once, through a crash and a question", async ({
  muster,
  pageFor,
}) => {
  await peer.call("lanes.add", { name: "counter", command: COUNTER });
  const { token } = await peer.addPerson("caller", "member");
  const page = await pageFor(await muster.addPerson("admin", "admin"));
  await page.goto("/settings/lanes");
  await page.getByRole("button", { name: "Add a lane" }).click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Name", { exact: true }).fill("lab");
  await form.getByLabel("Kind").selectOption("a2a");
  await form.getByLabel("URL").fill("lab.example");
  await form.getByLabel("Bearer token").fill(token);
  await form.getByRole("button", { name: "Add", exact: true }).click();
  await expect(form).toContainText("must be an http or https URL");
  await form.getByLabel("URL").fill(`${peer.url}/?assignee=counter`);
  await form.getByRole("button", { name: "Add", exact: true }).click();
  await expect(form).toBeHidden();
  expect(await page.content()).not.toContain(token);

  const { id } = await muster.addCard({ title: "Count the stock", assignee: "lab", gates: ["grep -q 7 count.csv"] });
  await expect.poll(async () => (await muster.cli(["log", id])).stdout).toContain("Started the task");
  await muster.stop("SIGKILL");
  peer.makeFolder("go");
  await muster.start();
  await expect.poll(async () => (await muster.show(id)).task.hold?.reason).toContain("Which shelf?");
  await muster.call("cards.unblock", { id, reason: "Shelf B" });
  await expect.poll(() => muster.status(id)).toBe("done");

  expect(await muster.call("attachments.list", { id })).toContainEqual(
    expect.objectContaining({ filename: "count.csv" }),
  );
  expect(await peer.json(["list"])).toMatchObject([{ title: "Count the stock", status: "done" }]);
  expect(await muster.cli(["lanes", "test", "lab"])).toMatchObject({ code: 0 });
});
