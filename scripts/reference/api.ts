import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { inputSchemaOf } from "@/lib/api/http/input";
import { API_ROOT } from "@/lib/api/http/routes";
import { OPERATIONS, type Operation, type OperationName } from "@/lib/api/operations";
import { can } from "@/lib/model/access";
import { ABOUT_CALLERS, nameCallers } from "./callers";
import { fieldsOf } from "./fields";
import { code, Lists, links, page, sentence } from "./markdown";

const INTRODUCTION = `Each route is under \`${API_ROOT}\`, and each operation also answers at \`POST ${API_ROOT}/operations/NAME\`.
[API conventions](api-conventions.md) covers credentials, errors, idempotency and the event stream, and
\`${API_ROOT}/openapi.json\` has the limits of each field and the schemas of the results.`;

const SHARED = `"Card" stands for two fields: \`id\` (string; required), such as \`t_1a2b3c4d\`, and \`board\` (string), which must be the
card's board if it is given. "Card and run" adds \`run_id\` (integer): the call is refused unless that is the card's open run.`;

const WHO = `"Who" names the callers that are let in. The operation may still refuse one, for instance a member who edits
another's card.`;

export function apiPage(): string {
  const groups = new Map<string, OperationName[]>();
  for (const name of Object.keys(OPERATIONS).sort() as OperationName[]) {
    const [noun = ""] = name.split(".");
    groups.set(noun, [...(groups.get(noun) ?? []), name]);
  }
  const [sources, lists] = [sourceFiles(), new Lists()];
  return page(
    "API reference",
    "the operations' descriptors",
    [INTRODUCTION, SHARED, WHO, ABOUT_CALLERS, links([...groups.keys()])],
    [...groups].map(([noun, names]) => [`## ${noun}`, names.map((name) => describe(name, sources.get(name), lists))]),
  );
}

function describe(name: OperationName, source: string | undefined, lists: Lists): string[] {
  if (!source) throw new Error(`No operations.ts imports ${name} straight from the file that describes it.`);
  const operation: Operation = OPERATIONS[name];
  const schema = inputSchemaOf(name);
  const fields = fieldsOf(schema);
  const { id, board, run_id } = schema.properties ?? {};
  const onCard = id && board && schema.required?.includes("id");
  const shared = onCard ? ["id", "board", "run_id"] : [];
  const own = fields.filter((field) => !shared.includes(field.name));
  const summary = [
    sentence(operation.summary),
    ...(operation.upload ? ["The body is the file, and the fields go in the query."] : []),
    ...(operation.download ? ["The answer is a file."] : []),
  ];
  return [
    `### ${name}`,
    summary.join(" "),
    `${code(operation.route)} · Who: ${who(operation)} · [${source}](../../${source})`,
    [onCard && `- Card${run_id ? " and run" : ""}`, lists.write(code(name), own)].filter(Boolean).join("\n"),
  ];
}

function who({ access }: Operation): string {
  if (access === "public") return "anyone, with no credential";
  return [
    nameCallers((self) => access.some((permission) => can(self, permission))),
    access.includes("supervise") && "a host's runner",
    access.includes("join") && "the holder of a join code",
  ]
    .filter(Boolean)
    .join("; also ");
}

/** Reads each area's `operations.ts`, which pairs a name with what it imports from the file that describes it. */
function sourceFiles(): Map<string, string> {
  const sources = new Map<string, string>();
  for (const area of readdirSync("lib").filter((area) => existsSync(`lib/${area}/operations.ts`))) {
    const text = readFileSync(`lib/${area}/operations.ts`, "utf8");
    const imports = [...text.matchAll(/import \{([^}]+)\} from "(.+)"/g)];
    for (const [, name = "", binding] of text.matchAll(/"([\w.]+)": (\w+),/g)) {
      const from = imports.find(([, bindings]) => bindings?.split(/\W+/).includes(binding ?? ""))?.[2];
      const path = posix.join("lib", area, `${from}.ts`);
      if (existsSync(path)) sources.set(name, path);
    }
  }
  return sources;
}
