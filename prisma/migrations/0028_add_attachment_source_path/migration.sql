-- AlterTable
ALTER TABLE "Attachment" ADD COLUMN "sourcePath" TEXT;
