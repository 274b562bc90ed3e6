import {
  type Client,
  type Input,
  inputOf,
  OPERATIONS,
  type Operation,
  type OperationName,
  type Output,
} from "@/lib/api/operations";
import { can } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import type { SelfView } from "@/lib/model/views/people";
import { type Arguments, tidyArguments } from "./arguments";
import { type Shape, shapeOf } from "./schema";

export interface Caller {
  client: Client;
  self: SelfView;
  /** For a tool that needs a board and was given none. */
  board: string;
}

export interface Tool {
  name: string;
  description: string;
  readOnly: boolean;
  inputSchema(): Shape;
  isListedFor(self: SelfView): boolean;
  call(caller: Caller, given: Arguments): Promise<object>;
}

interface Translation<Name extends OperationName> {
  /** The operation's summary, unless given. */
  description?: string;
  /** Narrows who sees the tool. The operation alone decides who may do what. */
  audience?: ((self: SelfView) => boolean)[];
  /** The tool's name for a field of the operation. `id` is always `task_id`. */
  rename?: Record<string, string>;
  omit?: string[];
  /** For a task that changes nothing that a caller can see. */
  readOnly?: true;
  /** Parameters of the tool's own, or better words for the operation's. */
  parameters?: Record<string, Shape>;
  required?: string[];
  /** Replaces the plain call of the operation. */
  send?(caller: Caller, input: Input<Name> & Arguments): Promise<Output<Name>>;
  present?(output: Output<Name>, input: Input<Name> & Arguments, caller: Caller): object | Promise<object>;
}

/** A plain worker keeps to its own card. */
export const overseers = (self: SelfView): boolean => self.kind !== "run" || can(self, "route");
/** A fenced token cannot end its run or keep it alive. */
export const unfenced = (self: SelfView): boolean => self.kind !== "run" || can(self, "report");

const BOARD: Shape = { type: "string", description: "Omit it for your own board" };
const OWN_CARD: Shape = { type: "string", description: "Omit it for your own card" };

/** Makes a tool of an operation: its schema, its words and its audience all come from the descriptor. */
export function toolFor<Name extends OperationName>(
  name: string,
  operationName: Name,
  how: Translation<Name> = {},
): Tool {
  const operation: Operation = OPERATIONS[operationName];
  const renames = Object.entries({ id: "task_id", ...how.rename });
  const outward = (key: string): string => renames.find(([inner]) => inner === key)?.[1] ?? key;
  const inward = (key: string): string => renames.find(([, outer]) => outer === key)?.[0] ?? key;

  const own = lazy(() => shapeOf(inputOf(operation)));
  const inputSchema = lazy((): Shape => {
    const fields = Object.entries(own().properties ?? {}).filter(([key]) => !how.omit?.includes(key));
    const properties = Object.fromEntries(fields.map(([key, shape]) => [outward(key), shape]));
    if (own().required?.includes("id") && properties.task_id) properties.task_id = OWN_CARD;
    const required = (own().required ?? []).filter((key) => key !== "id" && key !== "board").map(outward);
    return {
      type: "object",
      properties: { ...properties, board: BOARD, ...how.parameters },
      required: [...new Set([...required, ...(how.required ?? [])])],
    };
  });

  function toInput({ self, board }: Caller, given: Arguments): Arguments {
    const tidied = tidyArguments(given, inputSchema());
    const missing = how.required?.find((key) => tidied[key] === undefined || tidied[key] === null);
    if (missing) throw new Refusal("invalid", `${missing} is required.`, { field: missing });
    const input = Object.fromEntries(Object.entries(tidied).map(([key, value]) => [inward(key), value]));
    const { properties = {}, required = [] } = own();
    if (required.includes("id")) input.id ??= self.card ?? undefined;
    if (required.includes("board")) input.board ??= board;
    if (!properties.board) delete input.board;
    return input;
  }

  /** An operation names its own field, which the agent knows by another name. */
  function reword(error: unknown): never {
    if (!(error instanceof Error)) throw error;
    const renamed = renames.find(([inner]) => new RegExp(`^${inner} (is|must) `).test(error.message));
    if (renamed) error.message = error.message.replace(...renamed);
    throw error;
  }

  return {
    name,
    description: how.description ?? `${operation.summary}.`,
    readOnly: how.readOnly ?? operation.mode === "read",
    inputSchema,
    isListedFor: (self) =>
      (operation.access === "public" || operation.access.some((permission) => can(self, permission))) &&
      (how.audience ?? []).every((includes) => includes(self)),
    async call(caller, given) {
      // The operation validates it.
      const input = toInput(caller, given) as Input<Name> & Arguments;
      const output = await (how.send?.(caller, input) ?? caller.client.call(operationName, input)).catch(reword);
      if (how.present) return how.present(output, input, caller);
      return Array.isArray(output) ? { items: output } : (output as object);
    },
  };
}

function lazy<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
