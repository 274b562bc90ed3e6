// The names that programs outside this repository depend on, and the list of facts that two releases are compared by.
import { readdirSync, readFileSync } from "node:fs";
import { describeApi } from "@/lib/api/http/openapi";
import { TOOLS } from "@/lib/api/mcp/tools";
import { processIo } from "@/lib/cli/io";
import { programWithVerbs } from "@/lib/cli/run";
import { Session } from "@/lib/cli/session";
import { sha256 } from "@/lib/platform/system/random";
import { inRoot } from "@/scripts/lib/project.mjs";

export interface Surface {
  /** One line for each thing that a program may rely on. None may disappear. */
  offers: string[];
  /** One line for each thing that a program must supply. None may be added to something that was offered. */
  demands: string[];
}

export function currentSurface(): Surface {
  const surface: Surface = { offers: [], demands: [] };
  addCommand(surface, programWithVerbs(new Session(processIo())), "muster");
  addRoutes(surface);
  for (const tool of TOOLS) {
    surface.offers.push(`tool ${tool.name}`);
    addInput(surface, `tool ${tool.name}`, tool.inputSchema());
  }
  surface.offers.push(...pages(), ...variables());
  return { offers: [...new Set(surface.offers)].sort(), demands: [...new Set(surface.demands)].sort() };
}

/** What `now` no longer offers, and what it newly demands of a caller that `released` served. */
export function breaksBetween(released: Surface, now: Surface) {
  const [offered, stillOffered, demanded] = [released.offers, now.offers, released.demands].map((all) => new Set(all));
  const isNewDemand = (line) => !demanded.has(line) && offered.has(line.split(" requires ")[0]);
  /** A result may grow out of its named schema, if it keeps all that the schema had. */
  function keepsItsSchema(line: string): boolean {
    const [, at, name] = /^(.*) = ([A-Z]\w+)$/.exec(line) ?? [];
    const parts = name ? released.offers.filter((part) => part.startsWith(`schema ${name} `)) : [];
    return parts.length > 0 && parts.every((part) => stillOffered.has(part.replace(`schema ${name}`, at)));
  }
  return [
    ...released.offers.filter((line) => !stillOffered.has(line) && !keepsItsSchema(line)),
    ...now.demands.filter(isNewDemand),
  ];
}

export function migrationHashes() {
  return filesIn("prisma/migrations")
    .filter((file) => file.endsWith(".sql"))
    .sort()
    .map((file) => `${sha256(readFileSync(inRoot("prisma/migrations", file), "utf8"))} ${file}`);
}

function addCommand({ offers, demands }: Surface, command, path: string) {
  offers.push(path, ...command.aliases().map((alias) => `${path} is also ${alias}`));
  if (command._defaultCommandName) offers.push(`${path} alone is ${command._defaultCommandName}`);
  command.registeredArguments.forEach((argument, index) => {
    const name = `argument ${index + 1}`;
    offers.push(`${path} ${name}`, ...(argument.argChoices ?? []).map((choice) => `${path} ${name} = ${choice}`));
    if (argument.variadic) offers.push(`${path} ${name} repeats`);
    if (argument.required) demands.push(`${path} requires ${name}`);
  });
  for (const option of command.options) {
    const value = option.required ? " <value>" : option.optional ? " [value]" : "";
    for (const flag of [option.long, option.short].filter(Boolean)) offers.push(`${path} ${flag}${value}`);
    offers.push(...(option.argChoices ?? []).map((choice) => `${path} ${option.long} = ${choice}`));
    if (option.variadic) offers.push(`${path} ${option.long} takes several`);
    if (option.mandatory) demands.push(`${path} requires ${option.long}`);
  }
  for (const child of command.commands) addCommand({ offers, demands }, child, `${path} ${child.name()}`);
}

function addRoutes(surface: Surface) {
  const { paths, components } = JSON.parse(JSON.stringify(describeApi()));
  for (const [name, schema] of Object.entries(components.schemas)) addOutput(surface, `schema ${name}`, schema);
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, { operationId, parameters, requestBody, responses }] of Object.entries(methods)) {
      const name = `operation ${operationId}`;
      surface.offers.push(name, `${name} at ${method.toUpperCase()} ${path}`);
      const properties = Object.fromEntries(parameters.map((parameter) => [parameter.name, parameter.schema]));
      const required = parameters.filter((parameter) => parameter.required).map((parameter) => parameter.name);
      addInput(surface, name, { properties, required });
      addInput(surface, name, requestBody?.content["application/json"]?.schema ?? {});
      addOutput(surface, `${name} returns`, responses[200].content["application/json"]?.schema ?? {});
    }
  }
}

function addInput(surface: Surface, path: string, schema) {
  walk(path, schema, (at, part) => {
    surface.offers.push(at, ...valuesOf(part).map((value) => `${at} = ${value}`));
    surface.demands.push(...(part.required ?? []).map((key) => `${at} requires ${key}`));
  });
}

function addOutput(surface: Surface, path: string, schema) {
  walk(path, schema, (at, part) => {
    const named = part.$ref ? [part.$ref.split("/").at(-1)] : [];
    surface.offers.push(...[...named, ...valuesOf(part)].map((value) => `${at} = ${value}`));
    if (Object.keys(part).every((key) => key === "description")) surface.offers.push(`${at} = anything`);
  });
}

function valuesOf(schema): string[] {
  const literals = schema.enum ?? ("const" in schema ? [schema.const] : null);
  return literals ? literals.map((value) => JSON.stringify(value)) : [schema.type ?? []].flat();
}

function walk(path: string, schema, visit) {
  if (typeof schema !== "object") return;
  visit(path, schema);
  for (const part of [schema.anyOf, schema.oneOf, schema.allOf].flat()) walk(path, part, visit);
  for (const [key, part] of Object.entries(schema.properties ?? {})) walk(`${path} .${key}`, part, visit);
  walk(`${path} []`, schema.items, visit);
  walk(`${path} .*`, schema.additionalProperties, visit);
}

function filesIn(folder: string) {
  return readdirSync(inRoot(folder), { recursive: true, encoding: "utf8" });
}

function pages() {
  return filesIn("app")
    .filter((file) => /(^|\/)(page\.tsx|route\.ts)$/.test(file))
    .map((file) => `page /${file.replace(/\([^)]+\)\//g, "").replace(/\/?\w+\.tsx?$/, "")}`);
}

/** A variable is public when the manual names it and the product reads or sets it. */
function variables() {
  const namesIn = (folder: string, kind: RegExp) =>
    filesIn(folder)
      .filter((file) => kind.test(file) && !/\.test\.|(^|\/)(testing|generated)\//.test(file))
      .flatMap((file) => readFileSync(inRoot(folder, file), "utf8").match(/\b(MUSTER|HERMES)_[A-Z_]+\b/g) ?? []);
  const documented = new Set(namesIn("docs", /\.md$/));
  return ["lib", "workers", "app"]
    .flatMap((folder) => namesIn(folder, /\.(ts|py|js)$/))
    .filter((name) => documented.has(name))
    .map((name) => `variable ${name}`);
}
