export { collectGarbage } from "./gc";
