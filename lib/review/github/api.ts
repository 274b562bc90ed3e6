import type { z } from "zod";
import { messageOf } from "@/lib/model/errors";
import { firstLine } from "@/lib/model/format";
import type { App } from "@/lib/platform/context";
import { fetchTrusted } from "@/lib/platform/net/client";

const MOST_PAGES = 50;
const MOST_REDIRECTS = 3;

type Headers = Record<string, string | number | undefined>;
type Write = { method: "POST" | "PATCH"; data: object };

/** GitHub gave no usable answer. With no status, the answer was none that GitHub's API defines. */
export class GitHubError extends Error {
  constructor(
    message: string,
    readonly status: number | null = null,
    readonly headers: Headers = {},
  ) {
    super(message);
  }
}

/** The server answered, but not as the API does. */
export class ForeignAnswer extends GitHubError {}

/** An API, and the token that may go to it. */
export interface Endpoint {
  address: string;
  token: string | undefined;
  /** What to say of a `ForeignAnswer`. */
  foreign: string;
}

export function apiAddress(app: App): string {
  return (app.env.GITHUB_API_URL?.trim() || "https://api.github.com").replace(/\/+$/, "");
}

export function tokenOf(app: App): string | undefined {
  return app.env.GITHUB_TOKEN?.trim() || app.env.GH_TOKEN?.trim() || undefined;
}

/** Calls GitHub's REST API, or Gitea's likeness of it. One request at a time, as GitHub's secondary rate limits ask. */
export class GitHubApi {
  constructor(
    private readonly app: App,
    private readonly signal: AbortSignal,
    private readonly endpoint: Endpoint = {
      address: apiAddress(app),
      token: tokenOf(app),
      foreign: "its answer is not that of GitHub's API. Check GITHUB_API_URL",
    },
  ) {}

  async get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    return this.parse(schema, (await this.fetch(this.endpoint.address + path)).data);
  }

  async send<Value>(method: Write["method"], path: string, data: object, schema: z.ZodType<Value>): Promise<Value> {
    return this.parse(schema, (await this.fetch(this.endpoint.address + path, { method, data })).data);
  }

  /** Returns every page or throws, since a part of a list could hide the one check that failed. */
  async list<Item>(path: string, page: z.ZodType<Item[]>): Promise<Item[]> {
    const items: Item[] = [];
    let url = `${this.endpoint.address}${path}${path.includes("?") ? "&" : "?"}per_page=100`;
    for (let count = 0; count < MOST_PAGES; count += 1) {
      const { data, headers } = await this.fetch(url);
      items.push(...this.parse(page, data));
      const next = /<([^<>]+)>;\s*rel="next"/.exec(String(headers.link))?.[1];
      if (!next) return items;
      url = sameOrigin(next, url);
    }
    throw new GitHubError(`it lists more than ${MOST_PAGES} pages`);
  }

  /** The same for Gitea. Some of its lists have no links, and the rest name its public address, which may be another. */
  async listByNumber<Item>(path: string, page: z.ZodType<Item[]>): Promise<Item[]> {
    const items: Item[] = [];
    const url = `${this.endpoint.address}${path}${path.includes("?") ? "&" : "?"}limit=50`;
    for (let number = 1; number <= MOST_PAGES; number += 1) {
      const { data, headers } = await this.fetch(`${url}&page=${number}`);
      const found = this.parse(page, data);
      items.push(...found);
      if (found.length === 0 || items.length >= Number(headers["x-total-count"])) return items;
    }
    throw new GitHubError(`it lists more than ${MOST_PAGES} pages`);
  }

  private parse<Value>(schema: z.ZodType<Value>, data: unknown): Value {
    const result = schema.safeParse(data);
    if (!result.success) throw new ForeignAnswer(this.endpoint.foreign);
    return result.data;
  }

  private async fetch(url: string, write?: Write, redirects = 0): Promise<{ data: unknown; headers: Headers }> {
    // The library is loaded here, so that a process which asks no forge never pays for it.
    const { request } = await import("@octokit/request");
    const { token } = this.endpoint;
    const response = await request({
      method: "GET",
      ...write,
      url,
      headers: {
        accept: "application/vnd.github+json",
        "user-agent": "muster-board",
        "x-github-api-version": "2022-11-28",
        ...(token && { authorization: `Bearer ${token}` }),
      },
      request: { signal: this.signal, fetch: fetchTrusted, log: this.app.log },
    }).catch((error: unknown) => {
      const { response: refusal } = error as { response?: { status: number; headers: Headers } };
      const said = this.app.redactor.with(token ? [token] : []).text(messageOf(error));
      throw new GitHubError(firstLine(said, 300), refusal?.status, refusal?.headers);
    });
    // A repository that was renamed answers with its new address.
    const { location } = response.headers;
    if (response.status < 300 || !location) return response;
    if (redirects === MOST_REDIRECTS) throw new GitHubError("it redirects too often");
    return this.fetch(sameOrigin(location, url), write, redirects + 1);
  }
}

/** The token goes with every request, so none may leave the address that an admin named. */
function sameOrigin(link: string, from: string): string {
  const url = URL.canParse(link, from) ? new URL(link, from) : null;
  if (url?.origin !== new URL(from).origin) throw new GitHubError("it links to another origin, which is not followed");
  return url.href;
}

/** For `.catch`: turns "there is no such thing" into null. */
export function nullIfMissing(error: unknown): null {
  if (error instanceof GitHubError && error.status === 404) return null;
  throw error;
}
