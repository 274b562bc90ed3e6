import type { App } from "@/lib/platform/context";
import type { Repository } from "@/lib/platform/db";
import { apiAddress, type Endpoint, tokenOf } from "@/lib/review/github";

const NAMES = { github: "GitHub", gitea: "Gitea" } as const;
const USUAL_VARIABLES = { github: "GITHUB_TOKEN", gitea: "GITEA_TOKEN" } as const;
const OTHER_FORGES = /(^|\.)(gitlab\.com|bitbucket\.org|dev\.azure\.com|visualstudio\.com|sr\.ht)$/;
const SEGMENT = /^(?!\.+$)[\w.-]+$/;

type Settings = Pick<Repository, "name" | "remote" | "forge" | "forgeUrl" | "tokenVariable">;

/** A setting is missing or wrong. The message says what to set, and asking again would not help. */
export class SetUpProblem extends Error {}

interface Location {
  kind: keyof typeof NAMES;
  /** The API's base. */
  address: string;
  /** OWNER/REPO. */
  slug: string;
}

export interface ForgeAddress extends Location, Endpoint {
  /** The forge's name, for people. */
  label: string;
  variable: string;
  /** Nothing but the lack of another sign says that this is a Gitea. */
  isGuess: boolean;
}

/** Where a repository's pull requests are, and the token for them. `older` are the repositories that came before it. */
export function forgeAddress(app: App, repository: Settings, older: Settings[] = []): ForgeAddress {
  const { name, tokenVariable: named } = repository;
  const location = locate(app, repository);
  if (!location) throw new SetUpProblem(unknownForge(repository));
  const { kind, address } = location;
  const variable = named ?? USUAL_VARIABLES[kind];
  const first = older.map((other) => (other.tokenVariable ? null : locate(app, other))).find(isGitea);
  const isGitHubs = variable === "GITHUB_TOKEN" || variable === "GH_TOKEN";
  const belongsTo = isGitHubs ? apiAddress(app) : named === null ? (first?.address ?? address) : address;
  if (belongsTo !== address) {
    throw new SetUpProblem(
      `${variable} is the token for ${belongsTo}, and is not sent to ${address}. Put a token for that in another of the server's variables, and name it with \`muster repos set ${name} --token-env NAME\`.`,
    );
  }
  const token = named === null && kind === "github" ? tokenOf(app) : app.env[variable]?.trim();
  const label = NAMES[kind];
  if (!token) {
    throw new SetUpProblem(
      `Pull requests on ${label} need a token. Set ${variable} in the server's environment, and restart the server.`,
    );
  }
  const foreign = `its answer is not that of ${label}'s API`;
  return { ...location, label, variable, token, foreign, isGuess: kind === "gitea" && repository.forge === null };
}

export function unknownForge({ name, remote, forgeUrl }: Settings): string {
  const place = forgeUrl ?? remote;
  const what =
    place === null ? `${name} has no remote` : `${place} is no repository on GitHub or Gitea that Muster can find`;
  return `${what}. Name its page with \`muster repos set ${name} --forge github|gitea --forge-url URL\`, or let it land with \`--land push\`.`;
}

function isGitea(location: Location | null): boolean {
  return location?.kind === "gitea";
}

function locate(app: App, { remote, forge, forgeUrl }: Settings): Location | null {
  const page = pageOf(forgeUrl ?? remote ?? "");
  const path =
    page?.pathname
      .replace(/(\.git)?\/*$/, "")
      .split("/")
      .filter(Boolean) ?? [];
  const names = path.splice(-2);
  if (!page || names.length < 2 || !names.every((name) => SEGMENT.test(name))) return null;
  const slug = names.join("/");
  const gitHub = gitHubApiOf(app, page);
  if (forge === null && OTHER_FORGES.test(page.hostname)) return null;
  if (forge === "github" || (forge === null && gitHub))
    return { kind: "github", slug, address: gitHub ?? `${page.origin}/api/v3` };
  return { kind: "gitea", slug, address: [page.origin, ...path, "api/v1"].join("/") };
}

/** The web page of a remote. An SSH port says nothing about the web's, so that is taken to be the usual one. */
function pageOf(remote: string): URL | null {
  const [, host, path] =
    /^(?:ssh|git|git\+ssh):\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.*)$/i.exec(remote) ??
    /^(?:[^/@]*@)?([^/:]+):(?!\/\/)(.*)$/.exec(remote) ??
    [];
  const page = host ? `https://${host}/${path}` : remote;
  return /^https?:\/\//i.test(page) && URL.canParse(page) ? new URL(page) : null;
}

/** Null unless the host is known to be a GitHub. */
function gitHubApiOf(app: App, page: URL): string | null {
  const host = page.host.replace(/^(ssh|www)\.(?=github\.com$)/, "");
  const own = apiAddress(app);
  if (URL.canParse(own) && new URL(own).host.replace(/^api\./, "") === host) return own;
  return host === "github.com" || host.endsWith(".ghe.com") ? `https://api.${host}` : null;
}
