/** How a model is run, which agents and gateways add to its id: `[1m]`, `/high`, `:free`. */
const SETTINGS =
  /(\[[^\]]*\]|\([^)]*\)|[/:#](none|minimal|low|medium|x?high|max|free|nitro|floor|online|thinking)|\s)+$/;
const PROVIDER_PREFIX = /^(.*\/)?((openai|anthropic|google|ollama|openrouter|azure|bedrock):|([a-z-]+\.)+(?=[a-z]))?/;
const RELEASE_SUFFIX =
  /([-:@](latest|(preview|exp)(-\d\d-\d\d(\d\d)?)?|thinking|20\d\d-?\d\d-?\d\d|[01]\d[0-3]\d|00\d|v\d+:\d+)|-v\d+(?=@))+$/;

/** These leave the choice to the agent or the gateway. */
const VAGUE = ["default", "best", "auto"];

export function namesAModel(id: string): boolean {
  return !VAGUE.includes(bareName(id));
}

/**
 * Whether two ids may name one model, whoever serves it and whichever snapshot it is. An id with no version or no size,
 * such as `opus` or `llama3.1`, may be any that there is.
 */
export function sameModel(a: string, b: string): boolean {
  const [first, second] = [a, b].map((id) => (namesAModel(id) ? meanings(bareName(id)) : []));
  return Boolean(first?.some((one) => second?.some((other) => covers(one, other) || covers(other, one))));
}

function bareName(id: string): string {
  return id.trim().toLowerCase().replace(SETTINGS, "").replace(PROVIDER_PREFIX, "").replace(RELEASE_SUFFIX, "");
}

/** Claude Code's `opusplan` plans with one model and works with another. */
function meanings(name: string): string[] {
  return name === "opusplan" ? ["opus", "sonnet"] : [name];
}

function covers(general: string, particular: string): boolean {
  const [wide, narrow] = [partsOf(general), partsOf(particular)];
  if (wide.version === "" && wide.words.length > 0) return wide.words.every((word) => narrow.words.includes(word));
  const untagged = partsOf(particular.replace(/:.*/, ""));
  return [narrow, untagged].some(({ version, words }) => version === wide.version && `${words}` === `${wide.words}`);
}

/** Providers spell one model as `claude-4.0-sonnet`, `claude-sonnet-4` and `sonnet-4-0`. */
function partsOf(name: string): { words: string[]; version: string } {
  const words = (name.match(/\p{L}+/gu) ?? []).filter((word) => word !== "claude").sort();
  return { words, version: (name.match(/\d+/g) ?? []).join(".").replace(/(\.0)+$/, "") };
}
