import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { Home } from "@/lib/platform/system/home";
import { tempFolder } from "@/lib/testing/world";
import { findSkillFiles, readSkill, renderSkills, toSkillText } from ".";

const SKILL = "---\nname: digest\ndescription: Café news\nmetadata:\n  hermes:\n    tags: [a]\n---\nRead it.\n";

function install(path: string, content: string | Buffer) {
  const home = new Home(tempFolder());
  mkdirSync(dirname(home.path("skills", path)), { recursive: true });
  writeFileSync(home.path("skills", path), content);
  return home;
}

test.each([
  ["a BOM", `\uFEFF${SKILL}`],
  ["CRLF", SKILL.replaceAll("\n", "\r\n")],
  ["CR", SKILL.replaceAll("\n", "\r")],
  ["UTF-16", Buffer.from(`\uFEFF${SKILL}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${SKILL}`, "utf16le").swap16()],
  ["a blank first line", `\n${SKILL}`],
])("reads a skill saved with %s", (_how, content) => {
  expect(findSkillFiles(install("news/SKILL.md", content)).map(readSkill)).toMatchObject([
    { name: "digest", description: "Café news", frontMatter: { metadata: { hermes: { tags: ["a"] } } } },
  ]);
});

test.each([
  ["UTF-16 with no BOM", Buffer.from(SKILL, "utf16le").swap16(), /UTF-16 without a byte order mark.*Save it as UTF-8/],
  ["tabs", SKILL.replaceAll("  ", "\t"), /Line 5 .* tab. Indent with spaces/],
  ["no-break spaces", SKILL.replaceAll(" ", "\u00A0"), /Line 2 .* no-break space/],
])("refuses a skill saved with %s, and says how to save it", (_how, content, message) => {
  expect(() => findSkillFiles(install("news/SKILL.md", content)).map(readSkill)).toThrow(message);
});

test("a worker is told why a skill in Windows-1252 is not given to it", () => {
  const { sections, given } = renderSkills(install("news/SKILL.md", Buffer.from(SKILL, "latin1")), ["news"], true);
  expect(sections).toEqual([expect.stringContaining("The skill news is not UTF-8 at line 3")]);
  expect(given).toEqual([]);
});

test("finds a skill in category folders by its path, folder or name, past a loop of links", () => {
  const home = install("research/web/news/skill.md", SKILL);
  symlinkSync(home.path("skills"), home.path("skills", "loop"));
  const { sections, missing } = renderSkills(home, ["research/web/news", "news", "digest", "other", "../news"]);
  expect(sections.filter((section) => section.includes("Read it."))).toHaveLength(3);
  expect(missing).toEqual(["other", "../news"]);
});

test("a change that nobody can see makes no new version", () => {
  const hashOf = (text: string) => toSkillText("news", Buffer.from(text)).hash;
  expect(hashOf(SKILL.normalize("NFD").replaceAll(" ", "\u00A0").replaceAll("\n", " \r\n"))).toBe(hashOf(SKILL));
  expect(hashOf(SKILL.replace("Read", "Skip"))).not.toBe(hashOf(SKILL));
});

test("names the line of a fault", () => {
  const files = findSkillFiles(install("a/SKILL.md", "---\nname: a\nschedule: */5 * * * *\n---\n"));
  expect(() => files.map(readSkill)).toThrow(/Line 3 .* needs quotes/);
});

test("a linked skill is given, but not what a worker has linked in its place", () => {
  const home = install("own/SKILL.md", SKILL);
  const [outside, other] = [tempFolder(), tempFolder()];
  const secrets = [home.path("notes.md"), `${other}/key`];
  for (const path of secrets) writeFileSync(path, "not for workers");
  symlinkSync(outside, home.path("skills", "linked"));
  const told = () => renderSkills(home, ["linked"]).sections.join();
  writeFileSync(`${outside}/SKILL.md`, SKILL);
  expect(told()).toContain("Read it.");
  for (const path of secrets) {
    rmSync(`${outside}/SKILL.md`);
    symlinkSync(path, `${outside}/SKILL.md`);
    expect(told()).toMatch(/cannot be read\. Its file (lies among Muster's own|is a link)/);
  }
});
