import { expect, test } from "vitest";
import { placeErrors } from "./field-errors";

const refusal = (details) => ({ code: "invalid", message: "Whole message.", details });

test("a message goes beside the field that it names, or beside that field's list", () => {
  expect(placeErrors(refusal({ field: "url" }), ["url"])).toEqual({
    byField: { url: "Whole message." },
    general: [],
  });
  const fields = { "models.2": "Too long.", name: "Enter a name." };
  expect(placeErrors(refusal({ fields }), ["name", "model", "models"]).byField).toEqual({
    models: "Too long.",
    name: "Enter a name.",
  });
});

test("a message for no field of the form is not lost", () => {
  expect(placeErrors(refusal({}), ["url"]).general).toEqual(["Whole message."]);
  expect(placeErrors(refusal({ field: "key" }), ["url"]).general).toEqual(["Whole message."]);
  expect(placeErrors(refusal({ fields: { id: "Not an id." } }), ["url"]).general).toEqual(["id: Not an id."]);
});
