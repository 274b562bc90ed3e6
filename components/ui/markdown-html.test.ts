import { expect, test } from "vitest";
import { hasMarkup, markdownToHtml } from "./markdown-html";

test.each([
  "<script>alert(1)</script>",
  "<img src=x onerror=alert(1)>",
  "[a](javascript:alert(1))",
  "[a](JaVa&#115;cript&colon;alert(1))",
  "<javascript:alert(1)>",
  "[a]\n\n[a]: vbscript:x",
  "![a](data:image/png;base64,AAAA)",
  "see report.md",
])("%s stays text", (text) => {
  expect(markdownToHtml(text)).toMatch(/^(<p>[^<]*<\/p>\n)+$/);
});

test("an image becomes a link, and neither its address nor its text can break out", () => {
  expect(markdownToHtml('![<b>](https://example.com/"a.png)')).toBe(
    '<p><a href="https://example.com/%22a.png" target="_blank" rel="noreferrer nofollow">Image: &lt;b&gt;</a></p>\n',
  );
});

test("headings rank below the page's own", () => {
  expect(markdownToHtml("# One\n###### Six")).toBe("<h3>One</h3><h6>Six</h6>");
});

test("a form previews exactly those texts that will not read as they were typed", () => {
  const altered = ["C:\\a\\_b\\*.log", "2*3*4", "__init__.py", "# One", "&amp;", "[a](https://example.com)"];
  const plain = ["", 'Two lines,  \nand "more" <here> & there\n\nSee https://example.com/a_b', "snake_case, 2 * 3"];
  expect([...altered, ...plain].filter(hasMarkup)).toEqual(altered);
});
