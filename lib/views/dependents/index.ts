export { dependentsOf } from "./list";
