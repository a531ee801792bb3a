import { SelectField, TextField } from "@/components/ui/field";
import { USUAL_PASSAGES } from "@/lib/core/harness/retrieval";
import { counted } from "@/lib/core/text/numbers";

export interface CorpusChoice {
  name: string;
  documents: number;
}

export function RetrievalFields({ corpora, chosen }: { corpora: CorpusChoice[]; chosen?: string }) {
  if (corpora.length === 0) return null;
  return (
    <>
      <SelectField
        label="Also ask with passages from"
        name="corpus"
        hint="Each task runs twice: closed book, and with the passages that best match each question."
      >
        <option value="">No corpus</option>
        {corpora.map(({ name, documents }) => (
          <option key={name} value={name}>
            {name} ({counted(documents, "document")})
          </option>
        ))}
      </SelectField>
      {chosen && (
        <TextField
          label="Passages"
          name="passages"
          type="number"
          min={1}
          max={20}
          placeholder={String(USUAL_PASSAGES)}
          hint="For each question. They are never cut, so they must fit the model's context."
        />
      )}
    </>
  );
}
