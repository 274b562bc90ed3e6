export { renderMemory } from "./render";
export { boundTenant, type Scope, scopeFields, scopeOf } from "./scope";
export { MEMORY_CHARACTERS, memoryFolder, memoryNames } from "./store";
