export { activeAdmins } from "./store";
