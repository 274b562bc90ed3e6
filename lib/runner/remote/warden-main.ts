import { keepWatch } from "./warden";

await keepWatch(process.argv[2] ?? "");
