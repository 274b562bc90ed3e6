import { type Element, isTag, type ParentNode } from "domhandler";
import { existsOne, findAll, textContent } from "domutils";

const NEVER_TEXT = new Set(
  "head title script style noscript template svg iframe object canvas button select textarea dialog nav footer".split(
    " ",
  ),
);
const ROLES = new Set(["navigation", "banner", "contentinfo", "search", "menu", "menubar"]);
const WORDS =
  "(?:main|sub|top|side|site|page|search|sphinx)?(?:menu|nav|navbar|navigation|footer|sidebar)|breadcrumbs?|toc|" +
  "pagination|pager|masthead|tagline|cookies?|feedback|headerlink|nosearch|last-?(?:updated?|modified)|edit-?(?:this-)?page";
const NAMED = new RegExp(`^(?:${WORDS})$`, "i");
const PARTLY_NAMED = new RegExp(`(?:^|[-_])(?:${WORDS})(?:$|[-_])`, "i");
/** Boilerplate around the content, but a title or a note within it. */
const OUTSIDE_ONLY = /^(?:(?:site|page)[-_]?)?(?:header|banner|aside|related|copyright)$/i;
const BOXES = new Set(["div", "ul", "ol", "table", "td", "p", "aside", "header", "form", "section"]);

const MARKS: ((element: Element) => boolean)[] = [
  ({ name, attribs }) => name === "main" || attribs.role === "main",
  ({ name }) => name === "article",
  ({ name, attribs }) => name === "div" && /^(main[-_]?)?content$|^main$/i.test(attribs.id ?? ""),
];

/** The element that a page marks as its content, if it marks exactly one. */
export function findMain(document: ParentNode): Element | undefined {
  for (const mark of MARKS) {
    const found = findAll((element) => mark(element) && !("hidden" in element.attribs), document.children);
    const outermost = found.filter((element) => !found.includes(element.parent as Element));
    if (outermost.length === 1) return outermost[0];
  }
  return undefined;
}

/** Tells menus, footers and the like from content. In doubt it is content, since a missed change is the worse error. */
export function boilerplateTest(root: ParentNode, marked: boolean): (element: Element) => boolean {
  const whole = textContent(root).length;
  return (element) => {
    const { name, attribs } = element;
    if (NEVER_TEXT.has(name) || ROLES.has(attribs.role ?? "")) return true;
    const classes = attribs.class?.split(/\s+/) ?? [];
    if (!BOXES.has(name)) return name === "a" && classes.some((word) => /^(headerlink|hash-link)$/.test(word));
    const names = [...classes, ...(attribs.id && !isSection(element) ? [attribs.id] : [])];
    if (!marked && [name, ...names].some((word) => OUTSIDE_ONLY.test(word))) return !holds(element, /^pre$/);
    if (!names.some((word) => PARTLY_NAMED.test(word)) || holds(element, /^(h1|pre)$/)) return false;
    // A wrapper such as "with-sidebar" holds the page itself.
    return names.some((word) => NAMED.test(word)) || textContent(element).length < whole / 2;
  };
}

/** A section's id comes from its heading, which may well be "Navigation". */
function isSection({ name, attribs, children }: Element): boolean {
  const opensWithHeading = /^h[1-6]$/.test(children.find(isTag)?.name ?? "");
  return name === "section" || (opensWithHeading && /\bsect/.test(attribs.class ?? ""));
}

function holds(element: Element, names: RegExp): boolean {
  return existsOne(({ name }) => names.test(name), element.children);
}
