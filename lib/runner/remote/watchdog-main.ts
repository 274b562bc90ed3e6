import { keepWatch } from "./watchdog";

await keepWatch(process.argv[2] ?? "");
