import { expect, test } from "vitest";
import { createWorld } from "@/lib/testing/world";

const board = "default";

test("a view belongs to one person and one board, and its name replaces it", async () => {
  const { person, owner } = createWorld();
  const [mina, omar] = [await person("mina", "viewer"), await person("omar", "admin")];
  await owner.call("boards.create", { slug: "other" });
  await mina.call("views.save", { board, name: "Mine", tenant: "acme" });
  await mina.call("views.save", { board, name: "Mine", q: "a&b", priority: 0, view: "list" });
  expect(await mina.call("views.list", { board })).toMatchObject([
    { name: "Mine", path: "/boards/default?priority=0&q=a%26b&view=list" },
  ]);
  expect(await mina.call("views.list", { board: "other" })).toEqual([]);
  expect(await omar.call("views.list", { board })).toEqual([]);
  await expect(omar.call("views.remove", { board, name: "Mine" })).rejects.toMatchObject({ code: "not_found" });
  await expect(owner.call("views.list", { board })).rejects.toThrow(/person's own credential/);
  await mina.call("views.remove", { board, name: "Mine" });
  expect(await mina.call("views.list", { board })).toEqual([]);
});
