import { customType, timestamp, uuid } from "drizzle-orm/pg-core";

export const randomId = () => uuid().primaryKey().defaultRandom();
export const moment = () => timestamp({ withTimezone: true });
export const createdAt = () => moment().notNull().defaultNow();
export const bytes = customType<{ data: Buffer }>({ dataType: () => "bytea" });

/** JSON kept as text: unlike `jsonb` it holds any string, NUL included, and keeps the order of keys. */
export function jsonText<Value>() {
  return customType<{ data: Value; driverData: string }>({
    dataType: () => "text",
    toDriver: (value) => JSON.stringify(value),
    fromDriver: (text) => JSON.parse(text),
  })();
}
