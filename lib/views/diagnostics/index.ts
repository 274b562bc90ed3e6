export { listDiagnostics } from "./list";
