// The SDK drops whatever it does not know, so each dialect's parameters are checked in full before it reads them.
import { z } from "zod";
import * as field from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { INBOUND_STATES, type InboundState } from "@/lib/model/views/inbound";

const text = z.string().nullish();
const texts = z.array(z.string()).nullish();
const flag = z.boolean().nullish();
const count = z.int().min(0).nullish();
const metadata = field.metadata.nullish();
const id = field.cardId;
const anything = z.looseObject({}).optional();

/** Node's decoder skips what is not base64, and would hand on a damaged file. */
const base64 = z
  .string()
  .refine((value) => /^[\w+/-]*={0,2}$/.test(value) && value.replaceAll("=", "").length % 4 !== 1, "must be base64");

const data = z.unknown().superRefine((value, context) => {
  const issue = field.metadata.safeParse({ value }).error?.issues[0];
  if (issue) context.addIssue(issue.message);
});

function exactlyOne(...keys: string[]): [(value: Record<string, unknown>) => boolean, string] {
  return [
    (value) => keys.filter((key) => value[key] != null).length === 1,
    `must have exactly one of: ${keys.join(", ")}`,
  ];
}

function partsOf(part: z.ZodType): z.ZodType {
  return z.array(part).min(1, "must not be empty").max(LIMITS.artifacts);
}

const message = {
  messageId: field.label,
  contextId: text,
  taskId: text,
  metadata,
  extensions: texts,
  referenceTaskIds: texts,
};
const configuration = { acceptedOutputModes: texts, historyLength: count };

const part1 = z
  .strictObject({
    text,
    data: data.optional(),
    raw: base64.nullish(),
    url: text,
    filename: text,
    mediaType: text,
    metadata,
  })
  .refine(...exactlyOne("text", "data", "raw", "url"));

const send1 = z.strictObject({
  tenant: text,
  message: z.strictObject({
    ...message,
    role: z.literal(["ROLE_USER", 1], "must be ROLE_USER"),
    parts: partsOf(part1),
  }),
  configuration: z
    .strictObject({ ...configuration, returnImmediately: flag, taskPushNotificationConfig: anything.nullable() })
    .nullish(),
  metadata,
});

export function stateName(state: InboundState): string {
  return `TASK_STATE_${state.toUpperCase().replace("-", "_")}`;
}

const list1 = z.strictObject({
  tenant: text,
  contextId: text,
  status: z
    .enum([...INBOUND_STATES.map(stateName), "TASK_STATE_FAILED", "TASK_STATE_AUTH_REQUIRED", "TASK_STATE_UNSPECIFIED"])
    .nullish(),
  pageSize: z.int().min(1).max(100).nullish(),
  pageToken: text,
  historyLength: count,
  statusTimestampAfter: z.iso.datetime({ offset: true, error: "must be an ISO time" }).nullish(),
  includeArtifacts: flag,
});

const file03 = z
  .strictObject({ bytes: base64.optional(), uri: z.string().optional(), name: text, mimeType: text })
  .refine(...exactlyOne("bytes", "uri"));

const part03 = z.discriminatedUnion(
  "kind",
  [
    z.strictObject({ kind: z.literal("text"), text: z.string(), metadata }),
    z.strictObject({ kind: z.literal("data"), data: field.metadata, metadata }),
    z.strictObject({ kind: z.literal("file"), file: file03, metadata }),
  ],
  "must be text, data or file",
);

const send03 = z.strictObject({
  message: z.strictObject({
    ...message,
    kind: z.literal("message").optional(),
    role: z.literal("user"),
    parts: partsOf(part03),
  }),
  configuration: z
    .strictObject({
      ...configuration,
      // The SDK would wait when there is no configuration, but not when there is one that leaves this out.
      blocking: flag.transform((blocking) => blocking ?? true),
      pushNotificationConfig: anything.nullable(),
    })
    .nullish(),
  metadata,
});

export type Dialect = "1.0" | "0.3";

/** The parameters of each method. */
export const METHODS: Record<Dialect, Record<string, z.ZodType>> = {
  "1.0": {
    SendMessage: send1,
    SendStreamingMessage: send1,
    GetTask: z.strictObject({ tenant: text, id, historyLength: count }),
    CancelTask: z.strictObject({ tenant: text, id, metadata }),
    SubscribeToTask: z.strictObject({ tenant: text, id }),
    ListTasks: list1,
    GetExtendedAgentCard: z.strictObject({ tenant: text }),
    CreateTaskPushNotificationConfig: anything,
    GetTaskPushNotificationConfig: anything,
    ListTaskPushNotificationConfigs: anything,
    DeleteTaskPushNotificationConfig: anything,
  },
  "0.3": {
    "message/send": send03,
    "message/stream": send03,
    "tasks/get": z.strictObject({ id, historyLength: count, metadata }),
    "tasks/cancel": z.strictObject({ id, metadata }),
    "tasks/resubscribe": z.strictObject({ id, metadata }),
    "agent/getAuthenticatedExtendedCard": anything,
    "tasks/pushNotificationConfig/set": anything,
    "tasks/pushNotificationConfig/get": anything,
    "tasks/pushNotificationConfig/list": anything,
    "tasks/pushNotificationConfig/delete": anything,
  },
};
