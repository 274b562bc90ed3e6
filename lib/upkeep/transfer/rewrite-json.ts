type Leaf = string | number;

/**
 * Replaces the strings and numbers in a JSON column. The items of a list go by the list's key. Metadata is left
 * alone: it is a worker's own, and part of a hand-off's hash.
 */
export function rewriteJson(json: string, replace: (key: string, value: Leaf) => Leaf | null): string {
  const visit = (key: string, value: unknown): unknown => {
    if (typeof value === "string" || typeof value === "number") return replace(key, value);
    if (typeof value !== "object" || value === null || key === "metadata") return value;
    if (Array.isArray(value)) return value.map((item) => visit(key, item));
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, visit(name, inner)]));
  };
  return JSON.stringify(visit("", JSON.parse(json)));
}
