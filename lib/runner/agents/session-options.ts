import type {
  ClientContext,
  SessionConfigOption,
  SetSessionConfigOptionRequest,
} from "@agentclientprotocol/sdk/unstable";
import type { DriverSetting } from "@/lib/runner/driver";
import { SetupError } from "./failures";

const MAX_LISTED = 20;

/** The settings that an agent offers for a session, found by their category or id. */
export class SessionOptions {
  constructor(
    readonly agent: ClientContext,
    readonly sessionId: string,
    private offered: SessionConfigOption[],
  ) {}

  current(key: string): string | undefined {
    const option = this.find(key);
    return option?.type === "select" ? option.currentValue : undefined;
  }

  /** Empty if the agent has no such setting. */
  values(key: string): string[] {
    const option = this.find(key);
    if (option?.type !== "select") return [];
    return option.options.flatMap((entry) => ("group" in entry ? entry.options : [entry])).map(({ value }) => value);
  }

  /** False if the agent has no such setting. Rejects if the agent refuses the value. */
  async set(key: string, value: string): Promise<boolean> {
    const option = this.find(key);
    if (!option) return false;
    const request: SetSessionConfigOptionRequest = { sessionId: this.sessionId, configId: option.id, value };
    this.offered = (await this.agent.request("session/set_config_option", request)).configOptions;
    return true;
  }

  private find(key: string): SessionConfigOption | undefined {
    return this.offered.find(({ id }) => id === key) ?? this.offered.find(({ category }) => category === key);
  }
}

/** Gives the agent the card's model, provider and effort, or says in the log that it has no such setting. */
export async function chooseCardOptions(options: SessionOptions, setting: DriverSetting): Promise<void> {
  await chooseModel(options, setting);
  await chooseEffort(options, setting);
}

/** A model that the agent does not offer is an error: work by another model would pass for this one's. */
async function chooseModel(options: SessionOptions, { assignment, output }: DriverSetting): Promise<void> {
  const { model, provider } = assignment.card;
  const offered = options.values("model");
  const asked = [provider, model].filter(Boolean).join("/");
  if (asked === "") return;
  if (offered.length === 0) return output.note(`The agent has no setting for the model, so "${asked}" is not used.`);

  const namesProviders = offered.some((value) => value.includes("/"));
  if (provider && !namesProviders) await output.note(`The agent has no setting for the provider "${provider}".`);
  const prefix = provider && namesProviders ? `${provider}/` : "";
  const current = options.current("model") ?? "";
  const currentProvider = current.slice(0, current.indexOf("/") + 1);
  const candidates = offered.filter((value) => value.startsWith(prefix));
  const preferred = model ? [prefix + model, model, currentProvider + model] : [current];
  const alike = candidates.filter((value) => !model || value.endsWith(`/${model}`));
  const chosen = preferred.find((value) => candidates.includes(value)) ?? (alike.length === 1 ? alike[0] : undefined);
  if (chosen === undefined) {
    const listed = (alike.length > 0 ? alike : offered).slice(0, MAX_LISTED).join(", ");
    throw new SetupError(`The agent has no one model that matches "${asked}". Name one that it offers: ${listed}.`);
  }
  if (chosen !== current) await options.set("model", chosen);
}

export async function chooseEffort(options: SessionOptions, { assignment, output }: DriverSetting): Promise<void> {
  const effort = assignment.card.reasoning_effort;
  if (!effort) return;
  const offered = options.values("thought_level");
  if (offered.includes(effort)) await options.set("thought_level", effort);
  else {
    const others = offered.length > 0 ? ` It offers ${offered.join(", ")}.` : "";
    await output.note(`The agent has no effort setting "${effort}" for this model, so it is not used.${others}`);
  }
}
