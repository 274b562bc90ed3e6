import { InvalidArgumentError } from "@commander-js/extra-typings";
import type { SecretMarks } from "@/lib/model/secrets";
import type { Spelling } from "../plain";

type Patch = Record<string, string | null>;

/** The two flags that change the variables of a board or a lane. */
export const VARIABLE_FLAGS: Spelling[] = [
  { flag: "--unset-env <name>", help: "remove a variable of its workers; repeatable", parse: unset },
  { flag: "--env <name=value>", help: "a variable for its workers; repeatable", parse: set },
];

/** The two flags that say whether a variable is secret, where its name does not. */
export const SECRET_FLAGS: Spelling[] = [
  { flag: "--secret <name>", help: "mark a variable as secret; repeatable", parse: mark(true) },
  {
    flag: "--not-secret <name>",
    help: "mark a variable as not secret, whatever its name; repeatable",
    parse: mark(false),
  },
];

function mark(isSecret: boolean): (name: string, earlier?: SecretMarks) => SecretMarks {
  return (name, earlier) => {
    if (name.includes("=")) throw new InvalidArgumentError("Give only the name, and set the value with --env.");
    return { ...earlier, [name]: isSecret };
  };
}

function set(text: string, earlier?: Patch): Patch {
  const split = text.indexOf("=");
  if (split < 1) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return { ...earlier, [text.slice(0, split)]: text.slice(split + 1) };
}

function unset(name: string, earlier?: Patch): Patch {
  return { ...earlier, [name]: null };
}
