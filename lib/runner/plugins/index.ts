export { createPluginDriver } from "./driver";
