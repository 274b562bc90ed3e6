export { DailyBackups, type TakeElsewhere } from "./daily";
export { copyFlushed, freeBytes, holds, makeFolder, requireRoom } from "./disk";
export { objectPath } from "./listing";
export { loadBackups } from "./operations";
export { findBackup, type Restored, restoreBackup, type Verified, verifyBackup } from "./restore";
export { type Site, withApp } from "./site";
export { explained, freePath, type Taken, takeBackup } from "./take";
export { databaseBytes } from "./write";
