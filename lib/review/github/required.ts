import { z } from "zod";
import { type GitHubApi, GitHubError, nullIfMissing } from "./api";

export interface RequiredCheck {
  name: string;
  /** The GitHub App that must report the check. Null if any app may. */
  appId: number | null;
}

const appId = z.number().nullish();

const branch = z.object({
  protection: z
    .object({
      required_status_checks: z
        .object({
          enforcement_level: z.string().optional(),
          contexts: z.array(z.string()).default([]),
          checks: z.array(z.object({ context: z.string(), app_id: appId })).default([]),
        })
        .nullish(),
    })
    .nullish(),
});

const rule = z.object({
  parameters: z
    .object({ required_status_checks: z.array(z.object({ context: z.string(), integration_id: appId })).optional() })
    .nullish(),
});

/** What branch protection and all active rulesets demand together. */
export async function requiredChecks(api: GitHubApi, repository: string, base: string): Promise<RequiredCheck[]> {
  const name = encodeURIComponent(base);
  // Any reader can get the required checks from the branch itself, whereas its /protection needs an admin's token.
  const found = await api.get(`/repos/${repository}/branches/${name}`, branch).catch(nullIfMissing);
  const classic = found?.protection?.required_status_checks;
  const { checks = [], contexts = [] } = classic && classic.enforcement_level !== "off" ? classic : {};
  const rules = await api.list(`/repos/${repository}/rules/branches/${name}`, z.array(rule)).catch(nullIfNoRulesets);
  const all = [
    ...checks.map(({ context, app_id }) => required(context, app_id)),
    ...contexts.filter((context) => !checks.some((check) => check.context === context)).map((text) => required(text)),
    ...(rules ?? [])
      .flatMap(({ parameters }) => parameters?.required_status_checks ?? [])
      .map(({ context, integration_id }) => required(context, integration_id)),
  ];
  return [...new Map(all.map((check) => [`${check.appId} ${check.name}`, check])).values()];
}

function required(name: string, id?: number | null): RequiredCheck {
  // -1 stands for any app.
  return { name, appId: id && id > 0 ? id : null };
}

/** A plan without rulesets answers 403, and a server that predates them 404. */
function nullIfNoRulesets(error: unknown): null {
  if (error instanceof GitHubError && error.status === 403 && /upgrade to github/i.test(error.message)) return null;
  return nullIfMissing(error);
}
