import Form from "next/form";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/field";

interface SearchFormProps {
  action: string;
  label: string;
  name: string;
  value?: string;
  button: string;
}

export function SearchForm({ action, label, name, value, button }: SearchFormProps) {
  return (
    <Form action={action} scroll={false} className="flex grow basis-72 items-end gap-2 print:hidden">
      <TextField key={value} type="search" label={label} name={name} defaultValue={value} className="grow" />
      <Button type="submit" variant="secondary">
        {button}
      </Button>
    </Form>
  );
}
