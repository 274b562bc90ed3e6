import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

test("a board in any script gets a slug of its own, and the same name twice is refused", async () => {
  const { owner } = createWorld();
  const slugs = {
    ...{ "Café Straße": "cafe-strasse", 개발팀: "board", Продажи: "board-2", "영업 2팀": "board-2-2" },
    ...{ "QA 품질": "qa", "QA 検査": "qa-2", "🚀": "board-3" },
  };
  for (const [name, slug] of Object.entries(slugs))
    expect(await owner.call("boards.create", { name })).toMatchObject({ name, slug });
  for (const name of ["Продажи", "cafe strasse"])
    await refused(owner.call("boards.create", { name }), "conflict", "already exists");
  await refused(owner.call("boards.create", {}), "invalid", "a slug, or a name");
});
