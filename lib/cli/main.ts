import { Command } from "commander";
import { VERSION } from "@/lib/model/version";

await new Command("muster").version(VERSION).parseAsync();
