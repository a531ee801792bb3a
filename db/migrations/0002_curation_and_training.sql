CREATE TABLE "task_sources" (
	"dataset_id" uuid NOT NULL,
	"document_id" integer NOT NULL,
	"hash" text NOT NULL,
	"signature" "bytea",
	"citation" text NOT NULL,
	CONSTRAINT "task_sources_dataset_id_document_id_pk" PRIMARY KEY("dataset_id","document_id")
);
--> statement-breakpoint
ALTER TABLE "task_sources" ADD CONSTRAINT "task_sources_dataset_id_datasets_id_fk" FOREIGN KEY ("dataset_id") REFERENCES "public"."datasets"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "task_sources_hash_index" ON "task_sources" USING btree ("hash");