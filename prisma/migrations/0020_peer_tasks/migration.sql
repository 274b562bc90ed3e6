-- AlterTable
ALTER TABLE "Run" ADD COLUMN "peerTask" TEXT;
