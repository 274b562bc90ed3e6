-- AlterTable
ALTER TABLE "Host" ADD COLUMN "canConfine" TEXT;
ALTER TABLE "Host" ADD COLUMN "confine" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN "confinement" TEXT;
