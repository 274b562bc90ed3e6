export { runEmbedded } from "./embedded";
