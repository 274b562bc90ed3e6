export { filterFields, groupField } from "./filter";
