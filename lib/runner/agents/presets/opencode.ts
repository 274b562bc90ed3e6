import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { z } from "zod";
import { TOOLSETS } from "@/lib/model/lanes";
import { TOOL_PREFIXES } from "@/lib/model/tool-names";
import { SetupError } from "@/lib/runner/agents/failures";
import { MCP_SERVER, type Preset } from "@/lib/runner/agents/preset";
import { layOutScript } from "@/lib/runner/agents/script-file";
import { chooseCardOptions } from "@/lib/runner/agents/session-options";
import type { DriverSetting } from "@/lib/runner/driver";
import plugin from "./opencode-plugin.js?raw";

const TOOLS: Record<(typeof TOOLSETS)[number], string[]> = {
  read: ["read", "glob", "grep"],
  edit: ["edit", "write", "patch"],
  terminal: ["shell"],
  web: ["webfetch", "websearch"],
};

const inlineConfig = z.looseObject({ plugins: z.array(z.unknown()).default([]) });

export const opencode: Preset = {
  name: "opencode",
  install: "Install opencode 2 with: npm install -g @opencode/cli.",

  launch(setting) {
    const { program, toolsets, permissions } = setting.assignment.lane.config;
    const folder = dirname(layOutScript(setting.runFolder, "index.js", plugin));
    rmSync(loadedFile(setting), { force: true });
    const options = {
      server: MCP_SERVER,
      prefixes: TOOL_PREFIXES,
      tools: toolsets?.flatMap(toolsOf) ?? null,
      asks: permissions !== "allow",
      loadedFile: loadedFile(setting),
    };
    const own = ownConfig(setting.env.OPENCODE_CONFIG_CONTENT);
    const config = { ...own, plugins: [...own.plugins, { package: folder, options }] };
    return {
      program: program ?? "opencode",
      args: ["acp"],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        // opencode 2 makes up its own password. opencode 1 would listen with none until it is refused below.
        OPENCODE_SERVER_PASSWORD: crypto.randomUUID(),
      },
    };
  },

  async configure(options, setting) {
    if (!existsSync(loadedFile(setting))) {
      throw new SetupError(
        `opencode did not load Muster's plugin, which applies the lane's limits. Version 1 cannot. ${opencode.install}`,
      );
    }
    await chooseCardOptions(options, setting);
  },
};

function loadedFile({ runFolder }: DriverSetting): string {
  return join(runFolder, "opencode-plugin-loaded");
}

function toolsOf(toolset: string): string[] {
  const known = TOOLSETS.find((name) => name === toolset);
  if (!known) throw new SetupError(`opencode has no toolset "${toolset}". Use any of ${TOOLSETS.join(", ")}.`);
  return TOOLS[known];
}

function ownConfig(text: string | undefined): z.output<typeof inlineConfig> {
  const errors: ParseError[] = [];
  const { data } = inlineConfig.safeParse(parse(text || "{}", errors, { allowTrailingComma: true }));
  if (!data || errors.length > 0) throw new SetupError("The lane's OPENCODE_CONFIG_CONTENT is not a JSON config.");
  return data;
}
