-- AlterTable
ALTER TABLE "InboundMessage" ADD COLUMN "excerpt" TEXT;
ALTER TABLE "InboundMessage" ADD COLUMN "question" TEXT;
