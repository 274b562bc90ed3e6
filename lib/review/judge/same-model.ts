const PROVIDER_PREFIX = /^(.*\/)?((openai|anthropic|google|ollama|openrouter):|([a-z]+\.)+(?=[a-z]))?/;
const RELEASE_SUFFIX = /([-:@](latest|20\d\d-?\d\d-?\d\d|[01]\d[0-3]\d|v\d+:\d+))+$/;

/** Whether two ids name one model, whoever serves it and whichever snapshot it is. */
export function sameModel(a: string, b: string): boolean {
  return bareName(a) === bareName(b);
}

function bareName(id: string): string {
  const name = id.trim().toLowerCase().replace(PROVIDER_PREFIX, "").replace(RELEASE_SUFFIX, "");
  // Providers spell one version as 4.5 and as 4-5.
  return name.replace(/[._: ]/g, "-");
}
