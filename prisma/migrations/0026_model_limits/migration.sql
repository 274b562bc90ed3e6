-- AlterTable
ALTER TABLE "Model" ADD COLUMN "maxOutputTokens" INTEGER;
ALTER TABLE "Model" ADD COLUMN "retryAt" DATETIME;
