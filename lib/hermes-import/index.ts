export { importHermes } from "./import";
