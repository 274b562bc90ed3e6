import { isOperationName, OPERATIONS, type OperationName } from "@/lib/api/operations";
import { Refusal } from "@/lib/model/errors";

export const API_ROOT = "/api/v1";

export interface RouteEntry {
  name: OperationName;
  method: string;
  path: string;
}

export const ROUTES: RouteEntry[] = Object.entries(OPERATIONS).map(([name, { route }]) => {
  const [method = "", path = ""] = route.split(" ");
  return { name: name as OperationName, method, path };
});

const PATTERNS = ROUTES.map((route) => ({
  ...route,
  pattern: new RegExp(`^${route.path.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}/?$`),
}));

export interface Match {
  name: OperationName;
  params: Record<string, string>;
}

/** Any operation also answers at `POST /operations/{name}`, which spares a client the table of routes. */
export function matchRoute(method: string, path: string): Match {
  const name = /^\/operations\/([\w.]+)$/.exec(path)?.[1];
  if (method === "POST" && isOperationName(name)) return { name, params: {} };
  const onPath = PATTERNS.filter(({ pattern }) => pattern.test(path));
  const route = onPath.find((candidate) => candidate.method === method);
  if (!route) {
    const hint =
      onPath.length > 0
        ? `It takes ${onPath.map((other) => other.method).join(" or ")}.`
        : `See ${API_ROOT}/openapi.json.`;
    throw new Refusal("not_found", `There is no route ${method} ${API_ROOT}${path}. ${hint}`);
  }
  const groups = Object.entries(route.pattern.exec(path)?.groups ?? {});
  return { name: route.name, params: Object.fromEntries(groups.map(([key, value]) => [key, decode(value)])) };
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new Refusal("invalid", `The path holds a broken escape: ${segment}`);
  }
}
