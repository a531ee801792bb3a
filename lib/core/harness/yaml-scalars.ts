import { Float, integer, type Value } from "@/lib/core/python/values";

const NULL = /^(?:~|null|Null|NULL|)$/;
const TRUE = /^(?:yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const INTEGER = /^[-+]?(?:0b[01_]+|0[0-7_]+|0|0x[\da-fA-F_]+|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const FLOAT =
  /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;
const LONGEST_NUMBER = 100;

/** What PyYAML makes of an unquoted scalar. A date stays text, which prints the same. */
export function readPlainScalar(text: string): Value {
  if (NULL.test(text)) return null;
  if (TRUE.test(text) || FALSE.test(text)) return TRUE.test(text);
  if (text.length > LONGEST_NUMBER) return text;
  const sign = text.startsWith("-") ? -1 : 1;
  if (/^[-+]?\.(?:inf|Inf|INF)$/.test(text)) return new Float(sign * Number.POSITIVE_INFINITY);
  if (/^\.(?:nan|NaN|NAN)$/.test(text)) return new Float(Number.NaN);
  const digits = text.replace(/^[-+]|_/g, "");
  if (FLOAT.test(text)) return new Float(sign * inBase60(digits));
  if (!INTEGER.test(text)) return text;
  if (/^[1-9]\d*$/.test(digits)) return integer(sign < 0 ? `-${digits}` : digits);
  return sign * inBase60(digits.replace(/^0(?=\d)/, "0o")) || 0;
}

function inBase60(digits: string): number {
  return digits.split(":").reduce((total, part) => total * 60 + Number(part), 0);
}
